// The C half of `sensor`. In place of a real probe it measures a model of a room, which gains heat
// while the heater's pin is high and loses it to the outdoors. Each reading takes the room's
// minute.
#include <kiln/module.h>

#include "pin_driver.h"

#define OUTDOORS 10.0    // degrees Celsius
#define HEATER_GAIN 0.75 // degrees a minute
#define LEAK 0.03        // of the difference from the outdoors, each minute

// The module's state, of which each VM has its own.
typedef struct Room {
    double celsius;
    unsigned readings;
} Room;

typedef struct Sensor {
    KilnObject base;
    const MachinePin *heater;
    double offset;
} Sensor;

extern const KilnModule kiln_module_sensor;

static KilnValue sensor_new(KilnVm *vm, void *object, const KilnArg *args) {
    Sensor *self = object;
    self->heater = machine_to_pin(vm, args[0].value);
    self->offset = args[1].as_float;
    return kiln_value(self);
}

static KilnValue sensor_read(KilnVm *vm, void *object, const KilnArg *args) {
    const Sensor *self = object;
    Room *room = kiln_state(vm, &kiln_module_sensor);
    double gain = machine_pin_latch(self->heater) ? HEATER_GAIN : 0.0;
    room->celsius += gain - LEAK * (room->celsius - OUTDOORS);
    room->readings++;
    return kiln_float(vm, room->celsius + self->offset);
}

static KilnValue readings(KilnVm *vm, void *state, const KilnArg *args) {
    const Room *room = state;
    return kiln_int(vm, room->readings);
}

static void power_up(KilnVm *vm, void *state) {
    Room *room = state;
    room->celsius = 16.0;
}

// clang-format off
static KILN_TYPE(sensor_type, "sensor.Sensor", Sensor,
    .make_new = KILN_NATIVE(sensor_new,
        MACHINE_PIN_PARAMETER("heater"), KILN_KEYWORDS, KILN_FLOAT_OR("offset", 0.0)),
    .members = KILN_MEMBERS(
        KILN_METHOD("read", sensor_read),
        KILN_FIELD("offset", Sensor, offset)));

KILN_MODULE(sensor, .state_size = sizeof(Room), .init = power_up,
    .members = KILN_MEMBERS(
        KILN_CLASS(sensor_type),
        KILN_FUNCTION("readings", readings)));
// clang-format on
