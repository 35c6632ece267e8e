// What the files of `machine` share. A driver needs only the three headers named ..._driver.h.
#ifndef MACHINE_MODULE_H
#define MACHINE_MODULE_H

#include <kiln/task.h>

#include "pin_driver.h"

// What a VM has taken of the hardware. These chains keep it alive, and finalizers give it back.
typedef struct Machine {
    KilnValue interrupts, timers, uarts;
} Machine;

extern const KilnModule kiln_module_machine;
extern const KilnType machine_timer_type;
// These are in modules of their own, which are linked only if they are used.
extern const KilnType machine_uart_type, machine_i2c_type, machine_spi_type;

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

#endif
