// Time, on two timers that count down. One runs freely, and the other interrupts at deadlines.
#include "cortex_m.h"

typedef volatile struct Timer { uint32_t control, value, reload, interrupt; } Timer;

#define COUNTER ((Timer *)0x40000000)
#define DEADLINE ((Timer *)0x40001000)

enum { HERTZ = 25000000, ENABLE = 1, ENABLE_INTERRUPT = 8, DEADLINE_INTERRUPT = 9 };
enum { NOISY_WORDS = 256 };

// There is no generator, no converter and only one clock, but static RAM comes up at random. This
// reads the far end of the stack, and leaves a digest there, since a reset keeps what RAM holds.
static void gather_noise(void) {
    volatile uint32_t *cells = register_at((uintptr_t)port_ram_start);
    for (int i = 0; i < NOISY_WORDS; i++)
        port_add_noise(cells[i]);
    cells[0] = port_add_noise(0);
}

void chip_start(void) {
    gather_noise();
    COUNTER->reload = UINT32_MAX;
    COUNTER->control = ENABLE;
    cpu_attach(DEADLINE_INTERRUPT, port_timer_interrupt);
}

ChipCounter chip_counter(void) {
    return (ChipCounter){HERTZ, UINT32_MAX};
}

uint32_t chip_count(void) {
    return ~COUNTER->value;
}

void chip_interrupt_after(uint32_t ticks) {
    DEADLINE->control = 0;
    DEADLINE->interrupt = 1;
    DEADLINE->reload = UINT32_MAX;
    DEADLINE->value = ticks;
    DEADLINE->control = ENABLE | ENABLE_INTERRUPT;
}

uint32_t machine_frequency(void) {
    return HERTZ;
}

void machine_reset(void) {
    cpu_request_reset();
}
