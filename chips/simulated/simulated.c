// The `simulated` module: simulated.h for Python, where None stands for a floating line.
#include "simulated.h"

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

KILN_MODULE(simulated, .members = KILN_MEMBERS(KILN_FUNCTION("drive", drive, KILN_ANY("pin"),
                                                             KILN_ANY("level")),
                                               KILN_FUNCTION("level", level, KILN_ANY("pin")),
                                               KILN_FUNCTION("reset", reset)));
