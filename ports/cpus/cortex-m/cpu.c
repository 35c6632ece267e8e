// Armv6-M and Armv7-M: the vector table, the interrupt controller, the MPU and SysTick.
#include "cortex_m.h"

#ifndef CPU_INTERRUPTS
#define CPU_INTERRUPTS 32
#endif

#define SYST_CSR REGISTER(0xE000E010)
#define SYST_RVR REGISTER(0xE000E014)
#define SYST_CVR REGISTER(0xE000E018)
#define NVIC_ISER register_at(0xE000E100)
#define NVIC_ICER register_at(0xE000E180)
#define AIRCR REGISTER(0xE000ED0C)
#define CCR REGISTER(0xE000ED14)
#define CPACR REGISTER(0xE000ED88)
#define MPU_TYPE REGISTER(0xE000ED90)
#define MPU_CTRL REGISTER(0xE000ED94)
#define MPU_RNR REGISTER(0xE000ED98)
#define MPU_RBAR REGISTER(0xE000ED9C)
#define MPU_RASR REGISTER(0xE000EDA0)
#define VTOR REGISTER(0xE000ED08)

enum {
    FIRST_INTERRUPT = 16, // its exception's number
    SYST_ENABLE = 1,
    SYST_CPU_CLOCK = 4,
    AIRCR_RESET = 0x05FA0004,
    CCR_ALIGN_STACK = 1 << 9,
    CPACR_FPU = 15 << 20,
    MPU_ENABLE = 1,
    MPU_DEFAULT_MAP = 4,
    REGION_CACHEABLE = 1 << 17,
    REGION_READ_ONLY = 6 << 24,
};

const char kiln_port_name[] = "cortex-m";

static void synchronize(void) {
    __asm__ volatile("dsb; isb" ::: "memory");
}

// ---- Interrupts ---------------------------------------------------------------------------------

static void (*volatile handlers[CPU_INTERRUPTS])(int number);

static uint32_t active_exception(void) {
    uint32_t exception;
    __asm__ volatile("mrs %0, ipsr" : "=r"(exception));
    return exception;
}

static void dispatch(void) {
    int number = (int)active_exception() - FIRST_INTERRUPT;
    handlers[number](number);
}

uintptr_t kiln_port_caller(void) {
    return !active_exception();
}

void cpu_attach(int number, void (*handler)(int number)) {
    if (handler)
        handlers[number] = handler;
    (handler ? NVIC_ISER : NVIC_ICER)[number / 32] = 1U << number % 32;
    synchronize();
}

unsigned machine_mask_interrupts(void) {
    unsigned state;
    __asm__ volatile("mrs %0, primask; cpsid i" : "=r"(state)::"memory");
    return state;
}

void machine_restore_interrupts(unsigned state) {
    __asm__ volatile("msr primask, %0" ::"r"(state) : "memory");
}

void cpu_unmask_interrupts(void) {
    machine_restore_interrupts(0);
}

void cpu_sleep(void) {
    __asm__ volatile("dsb; wfi" ::: "memory");
}

// ---- Starting -----------------------------------------------------------------------------------

__extension__ __attribute__((used, section(".vectors"))) static const struct {
    const char *stack;
    void (*reset)(void);
    void (*faults[FIRST_INTERRUPT - 2])(void);
    void (*interrupts[CPU_INTERRUPTS])(void);
} vectors = {port_stack_top,
             cpu_reset,
             {[0 ... FIRST_INTERRUPT - 3] = cpu_fault},
             {[0 ... CPU_INTERRUPTS - 1] = dispatch}};

void cpu_reset(void) {
    machine_mask_interrupts();
#ifdef __ARM_FP
    CPACR |= CPACR_FPU;
    synchronize();
#endif
    port_start();
}

// A region is a power of two in size, and aligned to that.
static void protect_flash(void) {
    uintptr_t first = (uintptr_t)port_flash_start, last = (uintptr_t)port_flash_end - 1;
    unsigned top_bit = 31 - (unsigned)__builtin_clz(first ^ last);
    MPU_RNR = 0;
    MPU_RBAR = first & ~((2U << top_bit) - 1);
    MPU_RASR = REGION_READ_ONLY | REGION_CACHEABLE | top_bit << 1 | MPU_ENABLE;
    MPU_CTRL = MPU_DEFAULT_MAP | MPU_ENABLE;
    synchronize();
}

void cpu_start(void) {
    if (__ARM_ARCH < 7)
        return;
    VTOR = (uintptr_t)&vectors;
    CCR |= CCR_ALIGN_STACK;
    if (MPU_TYPE >> 8 & 0xFF) // the number of regions
        protect_flash();
}

void cpu_request_reset(void) {
    synchronize();
    AIRCR = AIRCR_RESET;
    for (;;)
        synchronize();
}

// ---- SysTick ------------------------------------------------------------------------------------

void cpu_start_systick(void) {
    SYST_RVR = CPU_SYSTICK_MASK;
    SYST_CVR = 0;
    SYST_CSR = SYST_CPU_CLOCK | SYST_ENABLE;
}

uint32_t cpu_systick_count(void) {
    return ~SYST_CVR & CPU_SYSTICK_MASK;
}
