// What the files of `machine` share. A driver needs only the three headers named ..._driver.h.
#ifndef MACHINE_MODULE_H
#define MACHINE_MODULE_H

#include <kiln/task.h>

#include "pin_driver.h"

// What a VM has taken of the hardware. These chains keep it alive, and finalizers give it back.
typedef struct Machine {
    KilnValue interrupts, uarts;
} Machine;

extern const KilnModule kiln_module_machine;
extern const KilnType machine_timer_type, machine_uart_type, machine_i2c_type, machine_spi_type;

static inline bool is_given(KilnValue value) {
    return value && value != KILN_NONE;
}

// Raises what the driver has failed at, if it is one that can fail.
void machine_check_driver(KilnVm *vm, const MachinePin *pin);

KilnValue machine_pin_irq(KilnVm *vm, void *object, const KilnArg *args);

typedef struct MachineMemory {
    KilnObject base;
    uint8_t size;
} MachineMemory;

extern const MachineMemory machine_memories[3];

// ---- Buses in software --------------------------------------------------------------------------

// No task runs during a transfer, since it might use the same bus. Signals add up meanwhile.
typedef struct Transfer {
    KilnVm *vm;
    uint64_t half_period_ns;
    bool were_held;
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
