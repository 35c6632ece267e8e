// Timing a transfer, and taking its pins.
#include "bus.h"

void machine_begin_transfer(KilnVm *vm, Transfer *transfer, uint32_t hertz) {
    transfer->vm = vm;
    transfer->half_period_ns = (KILN_SECOND / 2 + hertz - 1) / hertz;
    kiln_postpone_tasks(vm, &transfer->cleanup);
}

void machine_end_transfer(Transfer *transfer) {
    kiln_finish(transfer->vm, &transfer->cleanup);
}

void machine_wait_half_period(const Transfer *transfer) {
    kiln_sleep_until(transfer->vm, kiln_now(transfer->vm) + transfer->half_period_ns);
}

uint32_t machine_to_rate(KilnVm *vm, KilnValue value, const char *name) {
    int64_t hertz = kiln_to_int(vm, value);
    if (hertz <= 0 || hertz > INT32_MAX)
        kiln_raise(vm, &kiln_value_error, "%s must be positive, and below 2**31, not %R", name,
                   value);
    return (uint32_t)hertz;
}

const MachinePin *machine_take_pin(KilnVm *vm, KilnValue id, MachineMode mode, bool level) {
    const MachinePin *pin = machine_to_pin(vm, id);
    MachinePinAbilities abilities = machine_pin_abilities(pin);
    if (!(abilities.modes >> mode & 1))
        kiln_raise(vm, &kiln_value_error, "Pin(%s) cannot serve this bus on this chip", pin->name);
    MachinePinConfig config = machine_pin_config(pin);
    config.mode = (uint8_t)mode;
    if (mode == MACHINE_OPEN_DRAIN && (abilities.pulls >> MACHINE_PULL_UP & 1))
        config.pull = MACHINE_PULL_UP;
    if (config.drive == MACHINE_DRIVE_OFF)
        config.drive = MACHINE_DRIVE_0;
    machine_pin_write(pin, level);
    machine_pin_configure(pin, config);
    machine_check_driver(vm, pin);
    return pin;
}

KilnBuffer machine_new_buffer(KilnVm *vm, int64_t size) {
    KilnValue count = kiln_int(vm, size);
    return kiln_to_buffer(vm, kiln_call(vm, kiln_value(&kiln_bytearray_type), 1, &count), true);
}
