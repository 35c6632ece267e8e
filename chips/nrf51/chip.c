// Clocks and time. TIMER0 is the counter: its channel 0 interrupts, and its channel 1 reads it.
#include "nrf51.h"

#define CLOCK_HFCLKSTART REGISTER(0x40000000)
#define CLOCK_HFCLKSTARTED REGISTER(0x40000100)

#define TIMER_START REGISTER(0x40008000)
#define TIMER_CAPTURE register_at(0x40008040)
#define TIMER_COMPARE register_at(0x40008140)
#define TIMER_INTENSET REGISTER(0x40008304)
#define TIMER_BITMODE REGISTER(0x40008508)
#define TIMER_PRESCALER REGISTER(0x40008510)
#define TIMER_CC register_at(0x40008540)

enum { HERTZ = 16000000, TIMER_32_BITS = 3, TIMER_COMPARE_0 = 1 << 16, TIMER_INTERRUPT = 8 };

void chip_start(void) {
    CLOCK_HFCLKSTART = 1;
    while (!CLOCK_HFCLKSTARTED) {
    }
    GPIO_DIRSET = NRF51_LOW;
    TIMER_BITMODE = TIMER_32_BITS;
    TIMER_PRESCALER = 0;
    TIMER_INTENSET = TIMER_COMPARE_0;
    TIMER_START = 1;
    cpu_attach(TIMER_INTERRUPT, port_timer_interrupt);
}

ChipCounter chip_counter(void) {
    return (ChipCounter){HERTZ, UINT32_MAX};
}

uint32_t chip_count(void) {
    TIMER_CAPTURE[1] = 1;
    return TIMER_CC[1];
}

// The timer fires only when it reaches the mark, so a mark that it has already passed is set again.
void chip_interrupt_after(uint32_t ticks) {
    for (;; ticks *= 2) {
        TIMER_COMPARE[0] = 0;
        uint32_t start = chip_count();
        TIMER_CC[0] = start + ticks;
        if (chip_count() - start < ticks)
            return;
    }
}

uint32_t machine_frequency(void) {
    return HERTZ;
}

void machine_reset(void) {
    cpu_request_reset();
}
