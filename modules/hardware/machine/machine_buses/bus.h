// What SoftI2C and SoftSPI share.
#ifndef MACHINE_BUS_H
#define MACHINE_BUS_H

#include "machine_module.h"

// No task runs during a transfer, since it might use the same bus. Signals add up meanwhile.
typedef struct Transfer {
    KilnVm *vm;
    uint64_t half_period_ns;
    KilnCleanup cleanup;
} Transfer;

void machine_begin_transfer(KilnVm *vm, Transfer *transfer, uint32_t hertz);
void machine_end_transfer(Transfer *transfer);
void machine_wait_half_period(const Transfer *transfer);

// A clock rate, or else a ValueError.
uint32_t machine_to_rate(KilnVm *vm, KilnValue value, const char *name);
// Makes a pin an input, an output or an open drain, with this in its latch.
const MachinePin *machine_take_pin(KilnVm *vm, KilnValue id, MachineMode mode, bool level);
// Zeroed bytes, to read into.
KilnBuffer machine_new_buffer(KilnVm *vm, int64_t size);

#endif
