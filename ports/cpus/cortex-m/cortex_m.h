// What a Cortex-M has for its chip to use.
#ifndef KILN_CORTEX_M_H
#define KILN_CORTEX_M_H

#include "bare_metal.h"

// SysTick as the chip's counter, at the CPU's clock. Not every Cortex-M0 has one.
enum { CPU_SYSTICK_MASK = 0xFFFFFF };
void cpu_start_systick(void);
uint32_t cpu_systick_count(void);

// Asks the chip to reset itself.
_Noreturn void cpu_request_reset(void);

// The handler of every fault.
void cpu_fault(void);

#endif
