// What a chip supplies to `machine` besides its pins and UARTs.
#ifndef MACHINE_CHIP_DRIVER_H
#define MACHINE_CHIP_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Keeps interrupt handlers from running, for a few instructions. Pairs nest, and a handler may use
// them. Where threads stand in for interrupts, this is a recursive lock that each handler holds.
unsigned machine_mask_interrupts(void);
void machine_restore_interrupts(unsigned state);

// The CPU's clock in hertz, or 0 if it is not known.
uint32_t machine_frequency(void);

// Restarts the chip, as at power-on. If it returns, a soft reset follows.
void machine_reset(void);

// Changes an aligned address into that at which mem8, mem16 and mem32 find it, or returns false if
// they may not. On a microcontroller it stays as it is.
bool machine_map_memory(uintptr_t *address);

#ifdef __cplusplus
}
#endif
#endif
