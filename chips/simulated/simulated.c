// The `simulated` module: simulated.h for Python, where None stands for a floating line.
#include "simulated.h"

#include <kiln/task.h>

// A change that is to come. The world outside does not wait for a chip's callbacks, so a real-time
// task makes it, and an ordinary one then ends that.
typedef struct Change {
    KilnObject base;
    KilnValue task;
    const MachinePin *pin;
    SimulatedLevel level;
    bool is_made;
} Change;

static KILN_TYPE(change_type, "simulated.change", Change, .sealed = true,
                 .members = KILN_MEMBERS(KILN_HIDDEN_FIELD(Change, task)));

static void make_change(void *data) {
    Change *change = data;
    if (!change->is_made)
        simulated_drive(change->pin, change->level);
    change->is_made = true;
}

static void finish_change(KilnVm *vm, void *data) {
    Change *change = data;
    if (change->task)
        kiln_end_task(vm, change->task);
    make_change(change);
}

static KilnValue drive(KilnVm *vm, void *state, const KilnArg *args) {
    const MachinePin *pin = machine_to_pin(vm, args[0].value);
    SimulatedLevel level = SIMULATED_FLOATING;
    if (args[1].value != KILN_NONE)
        level = kiln_to_bool(vm, args[1].value) ? SIMULATED_HIGH : SIMULATED_LOW;
    double after_ns = args[2].as_float * KILN_SECOND + 0.5;
    if (!(args[2].as_float >= 0 && after_ns < (double)INT64_MAX))
        kiln_raise(vm, &kiln_value_error, "after must be a span of seconds, not %R", args[2].value);
    if (after_ns < 1) {
        simulated_drive(pin, level);
        return KILN_NONE;
    }
    Change *change = kiln_new(vm, &change_type);
    change->pin = pin;
    change->level = level;
    KilnTask making = {.name = "simulated.drive",
                       .period_ns = (uint64_t)after_ns,
                       .data = change,
                       .keep = kiln_value(change)};
    KilnTask finishing = making;
    making.real_time = make_change;
    finishing.run = finish_change;
    finishing.once = true;
    kiln_start_task(vm, &finishing);
    change->task = kiln_start_task(vm, &making);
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
    KILN_FUNCTION("drive", drive, MACHINE_PIN_PARAMETER("pin"), KILN_ANY("level"), KILN_KEYWORDS,
                  KILN_FLOAT_OR("after", 0)),
    KILN_FUNCTION("level", level, MACHINE_PIN_PARAMETER("pin")),
    KILN_FUNCTION("reset", reset),
    KILN_FUNCTION("use_virtual_time", use_virtual_time),
    KILN_FUNCTION("record", record, KILN_ANY("path"), KILN_REST("pins")),
    KILN_FUNCTION("stop_recording", stop_recording)));
// clang-format on
