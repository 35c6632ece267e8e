// Clocks, noise and time. SysTick is the counter, and timer 0 interrupts at deadlines.
#include "lm3s6965.h"

#define LDOPCTL REGISTER(0x400FE034)
#define RIS REGISTER(0x400FE050)
#define RCC REGISTER(0x400FE060)
#define RCGC0 REGISTER(0x400FE100)
#define RCGC1 REGISTER(0x400FE104)
#define RCGC2 REGISTER(0x400FE108)

#define ADC_ACTSS REGISTER(0x40038000)
#define ADC_PSSI REGISTER(0x40038028)
#define ADC_SSCTL3 REGISTER(0x400380A4)
#define ADC_SSFIFO3 REGISTER(0x400380A8)
#define ADC_SSFSTAT3 REGISTER(0x400380AC)

#define TIMER_CFG REGISTER(0x40030000)
#define TIMER_TAMR REGISTER(0x40030004)
#define TIMER_CTL REGISTER(0x4003000C)
#define TIMER_IMR REGISTER(0x40030018)
#define TIMER_ICR REGISTER(0x40030024)
#define TIMER_TAILR REGISTER(0x40030028)

enum {
    LDO_2750_MV = 0x1B, // which early revisions need for the PLL
    RIS_PLL_LOCKED = 1 << 6,
    RCC_8_MHZ_CRYSTAL = 0xE << 6,
    RCC_BYPASS = 1 << 11,
    RCC_DIVIDE_BY_4 = 1 << 22 | 3 << 23, // from the PLL's 200 MHz
    RCGC0_ADC = 1 << 16,
    RCGC1_UARTS_AND_TIMER = 7 | 1 << 16,
    RCGC2_PORTS = 0x7F,
    ADC_SEQUENCER_3 = 1 << 3,
    ADC_ONE_TEMPERATURE = 1 << 3 | 1 << 1,
    ADC_EMPTY = 1 << 8,
    ADC_MOST_TURNS = 200, // a reading takes 400 cycles
    NOISY_READINGS = 128,
    TIMER_ONE_SHOT = 1,
    TIMER_INTERRUPT = 19,
};

static void start_pll(void) {
    LDOPCTL = LDO_2750_MV;
    RCC &= ~1U; // starts the crystal, which takes a while
    for (volatile int wait = 0; wait < 20000; wait++) {
    }
    RCC = RCC_8_MHZ_CRYSTAL | RCC_DIVIDE_BY_4 | RCC_BYPASS;
    while (!(RIS & RIS_PLL_LOCKED)) {
    }
    RCC = RCC_8_MHZ_CRYSTAL | RCC_DIVIDE_BY_4;
}

// There is no random number generator, but the last bit of the thermometer is noise. The converter
// needs the PLL. In QEMU, no reading comes.
static void gather_noise(void) {
    ADC_SSCTL3 = ADC_ONE_TEMPERATURE;
    ADC_ACTSS = ADC_SEQUENCER_3;
    for (int reading = 0; reading < NOISY_READINGS; reading++) {
        ADC_PSSI = ADC_SEQUENCER_3;
        for (int turn = 0; turn < ADC_MOST_TURNS && ADC_SSFSTAT3 & ADC_EMPTY; turn++) {
        }
        port_add_noise(ADC_SSFIFO3);
    }
    ADC_ACTSS = 0;
}

void chip_start(void) {
    RCGC0 |= RCGC0_ADC;
    RCGC1 = RCGC1_UARTS_AND_TIMER;
    RCGC2 = RCGC2_PORTS;
    start_pll();
    gather_noise();
    RCGC0 &= ~(uint32_t)RCGC0_ADC;
    cpu_start_systick();
    TIMER_CFG = 0;
    TIMER_TAMR = TIMER_ONE_SHOT;
    TIMER_IMR = 1;
    cpu_attach(TIMER_INTERRUPT, port_timer_interrupt);
}

ChipCounter chip_counter(void) {
    return (ChipCounter){LM3S_HERTZ, CPU_SYSTICK_MASK};
}

uint32_t chip_count(void) {
    return cpu_systick_count();
}

void chip_interrupt_after(uint32_t ticks) {
    TIMER_CTL = 0;
    TIMER_ICR = 1;
    TIMER_TAILR = ticks;
    TIMER_CTL = 1;
}

uint32_t machine_frequency(void) {
    return LM3S_HERTZ;
}

void machine_reset(void) {
    cpu_request_reset();
}
