// Clocks and reset. The boot loader has set the frequencies, and the CPU has its own timer.
#include "imx.h"

#define CCM_CACRR REGISTER(0x020C4010)
#define CCM_CCGR register_at(0x020C4068)
#define PLL_ARM REGISTER(0x020C8000)
#define WDOG_WCR (*(volatile uint16_t *)0x020BC000)

enum { CRYSTAL_HERTZ = 24000000, WCR_RESET_NOW = 1 << 2 };

// Two bits gate each clock. These are those of the GPIO banks, and of UART1 to UART5.
static const uint32_t gates[] = {3U << 28 | 3U << 30,
                                 3U << 10 | 3U << 24 | 3U << 26 | 3U << 30,
                                 3U << 26,
                                 3U << 2 | 3U << 12,
                                 0,
                                 3U << 24};

void chip_start(void) {
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        CCM_CCGR[i] |= gates[i];
}

uint32_t machine_frequency(void) {
    return CRYSTAL_HERTZ / 2 * (PLL_ARM & 0x7F) / ((CCM_CACRR & 7) + 1);
}

void machine_reset(void) {
    for (;;)
        WDOG_WCR = WCR_RESET_NOW;
}
