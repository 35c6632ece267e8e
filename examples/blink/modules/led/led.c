// The C half of `led`.
#include <kiln/task.h>

#include "pin_driver.h"

static void hold(KilnVm *vm, const MachinePin *pin, bool level, uint64_t ms) {
    machine_pin_write(pin, level);
    kiln_sleep_until(vm, kiln_now(vm) + ms * KILN_MS);
}

static KilnValue flash(KilnVm *vm, void *state, const KilnArg *args) {
    const MachinePin *pin = machine_to_pin(vm, args[0].value);
    int64_t ms = args[1].as_int;
    if (ms < 1 || ms > 1000)
        kiln_raise(vm, &kiln_value_error, "ms must be from 1 to 1000, not %R", args[1].value);
    hold(vm, pin, true, ms);
    hold(vm, pin, false, ms);
    return KILN_NONE;
}

// clang-format off
KILN_MODULE(led, .members = KILN_MEMBERS(
    KILN_FUNCTION("flash", flash, MACHINE_PIN_PARAMETER("pin"), KILN_INT_OR("ms", 20))));
