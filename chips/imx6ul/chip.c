// Clocks and reset. The boot loader has set the frequencies, and the CPU has its own timer.
#include "imx.h"

#define CCM_CACRR REGISTER(0x020C4010)
#define CCM_CLPCR REGISTER(0x020C4054)
#define CCM_CCGR register_at(0x020C4068)
#define PLL_ARM REGISTER(0x020C8000)
#define WDOG_WCR (*(volatile uint16_t *)0x020BC000)

enum {
    CRYSTAL_HERTZ = 24000000,
    CLPCR_LOW_POWER_MODE = 3,
    CLPCR_STOP_CPU_CLOCK = 1 << 5,
    WCR_RESET_NOW = 1 << 2,
};

// Two bits gate each clock. These are those of the GPIO banks, of UART1 to UART5, of the watchdog
// that resets the chip, and the three of the block that has the random number generator.
static const uint32_t gates[] = {0x3FU << 8 | 3U << 28 | 3U << 30,
                                 3U << 10 | 3U << 24 | 3U << 26 | 3U << 30,
                                 3U << 26,
                                 3U << 2 | 3U << 12 | 3U << 16,
                                 0,
                                 3U << 24};

// Reset selects the mode WAIT, in which a sleep stops the CPU's clock, and the CPU's own timer
// cannot start it again. In the mode RUN no clock stops. Erratum ERR007265, by which the clocks may
// stop before the CPU sleeps, concerns only a change to WAIT or STOP, and none is ever made.
void chip_start(void) {
    CCM_CLPCR &= ~(uint32_t)(CLPCR_LOW_POWER_MODE | CLPCR_STOP_CPU_CLOCK);
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        CCM_CCGR[i] |= gates[i];
}

uint32_t machine_frequency(void) {
    return CRYSTAL_HERTZ / 2 * (PLL_ARM & 0x7F) / ((CCM_CACRR & 7) + 1);
}

// One write may be missed: erratum ERR004346.
void machine_reset(void) {
    for (;;)
        WDOG_WCR = WCR_RESET_NOW;
}
