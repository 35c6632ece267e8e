// The `simulated` module: simulated.h for Python, where None stands for a floating line.
#include "simulated.h"

#include <kiln/task.h>

static KilnValue drive(KilnVm *vm, void *state, const KilnArg *args) {
    const MachinePin *pin = machine_to_pin(vm, args[0].value);
    if (args[1].value == KILN_NONE)
        simulated_drive(pin, SIMULATED_FLOATING);
    else
        simulated_drive(pin, kiln_to_bool(vm, args[1].value) ? SIMULATED_HIGH : SIMULATED_LOW);
    return KILN_NONE;
}

static KilnValue level(KilnVm *vm, void *state, const KilnArg *args) {
    SimulatedLevel found = simulated_level(machine_to_pin(vm, args[0].value));
    return found == SIMULATED_FLOATING ? KILN_NONE : kiln_int(vm, found == SIMULATED_HIGH);
}

static KilnValue reset(KilnVm *vm, void *state, const KilnArg *args) {
    simulated_reset();
    return KILN_NONE;
}

static KilnValue use_virtual_time(KilnVm *vm, void *state, const KilnArg *args) {
    kiln_use_virtual_time(vm);
    return KILN_NONE;
}

static KilnValue stop_recording(KilnVm *vm, void *state, const KilnArg *args) {
    int error = simulated_stop_recording(vm);
    if (error)
        kiln_raise_errno(vm, error, NULL);
    return KILN_NONE;
}

static void stop_at_exit(KilnVm *vm, void *data) {
    stop_recording(vm, NULL, NULL);
}

static KilnValue record(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValues ids = args[1].as_rest;
    KilnValue board = kiln_get_attr(vm, kiln_value(&machine_pin_type), "board");
    if (!ids.count)
        ids = kiln_to_values(vm, kiln_call_method(vm, board, "__dir__", 0, NULL));
    SimulatedProbe *probes = kiln_memory(vm, ids.count * sizeof *probes);
    size_t count = 0;
    for (size_t i = 0; i < ids.count; i++) {
        bool is_name = kiln_is_instance(ids.items[i], &kiln_str_type);
        const char *name = is_name ? kiln_to_string(vm, ids.items[i]) : NULL;
        if (!args[1].as_rest.count && name && name[0] == '_')
            continue;
        const MachinePin *pin = machine_to_pin(vm, ids.items[i]);
        probes[count++] = (SimulatedProbe){pin, name ? name : pin->name};
    }
    if (kiln_at_exit(vm, stop_at_exit, NULL) != KILN_OK)
        return NULL;
    KilnValue path = kiln_str(vm, args[0].value);
    int error = simulated_start_recording(vm, kiln_to_string(vm, path), count, probes);
    if (error)
        kiln_raise_errno(vm, error, path);
    return KILN_NONE;
}

// clang-format off
KILN_MODULE(simulated, .members = KILN_MEMBERS(
    KILN_FUNCTION("drive", drive, MACHINE_PIN_PARAMETER("pin"), KILN_ANY("level")),
    KILN_FUNCTION("level", level, MACHINE_PIN_PARAMETER("pin")),
    KILN_FUNCTION("reset", reset),
    KILN_FUNCTION("use_virtual_time", use_virtual_time),
    KILN_FUNCTION("record", record, KILN_ANY("path"), KILN_REST("pins")),
    KILN_FUNCTION("stop_recording", stop_recording)));
// clang-format on
