// Armv7-A: exceptions, the MMU, the GIC, and the generic timer, which serves as the chip's.
//
// Everything runs in supervisor mode. The "flash" is the RAM that the image was loaded into.
#include "bare_metal.h"

// The operands of `mrc` and `mcr` that name a system register.
#define SCTLR "p15, 0, %0, c1, c0, 0"
#define ACTLR "p15, 0, %0, c1, c0, 1"
#define TTBR0 "p15, 0, %0, c2, c0, 0"
#define TTBCR "p15, 0, %0, c2, c0, 2"
#define DACR "p15, 0, %0, c3, c0, 0"
#define DFSR "p15, 0, %0, c5, c0, 0"
#define DFAR "p15, 0, %0, c6, c0, 0"
#define TLBIALL "p15, 0, %0, c8, c7, 0"
#define VBAR "p15, 0, %0, c12, c0, 0"
#define CNTFRQ "p15, 0, %0, c14, c0, 0"
#define CNTV_TVAL "p15, 0, %0, c14, c3, 0"
#define CNTV_CTL "p15, 0, %0, c14, c3, 1"

#define READ(name, variable) __asm__ volatile("mrc " name : "=r"(variable))
#define WRITE(name, value) __asm__ volatile("dsb; mcr " name "; isb" ::"r"(value) : "memory")

// The GIC's registers, from CPU_PERIPHERALS. QEMU does not put that address in CBAR.
enum {
    GICD_CTLR = 0x1000,
    GICD_ISENABLER = 0x1100,
    GICD_ICENABLER = 0x1180,
    GICD_ITARGETSR = 0x1800,
    GICC_CTLR = 0x2000,
    GICC_PMR = 0x2004,
    GICC_IAR = 0x200C,
    GICC_EOIR = 0x2010,
};

enum {
    INTERRUPT_COUNT = 192,
    VIRTUAL_TIMER = 27,
    SCTLR_MMU_AND_CACHES = 1 | 1 << 2 | 1 << 12,
    // What a boot loader may have chosen: checks of alignment, vectors that are high or in Thumb
    // code, and other meanings for the bits of the translation table.
    SCTLR_OPTIONS = 1 << 1 | 1 << 13 | 1 << 30 | 3 << 19 | 3 << 28,
    ACTLR_SMP = 1 << 6,
    DFSR_KIND = 0x40F,
    DFSR_PERMISSION = 0xD,
};

// An entry of the translation table, for a section of 1 MiB.
enum {
    SECTION_SHIFT = 20,
    SECTION = 2 | 1 << 10, // that a supervisor may read and write
    DEVICE = SECTION | 1 << 2 | 1 << 4,
    MEMORY = SECTION | 1 << 2 | 1 << 3 | 1 << 12,
    READ_ONLY = 1 << 15,
};

const char kiln_port_name[] = "cortex-a";

// ---- Interrupts ---------------------------------------------------------------------------------

static void (*volatile handlers[INTERRUPT_COUNT])(int number);

static volatile uint32_t *gic(unsigned offset) {
    return register_at(CPU_PERIPHERALS + offset);
}

static bool is_in_interrupt;

__attribute__((used)) void cpu_dispatch(void) {
    uint32_t number = *gic(GICC_IAR);
    if (number >= INTERRUPT_COUNT) // it went away
        return;
    is_in_interrupt = true;
    handlers[number]((int)number);
    is_in_interrupt = false;
    *gic(GICC_EOIR) = number;
}

uintptr_t kiln_port_caller(void) {
    return !is_in_interrupt;
}

void cpu_attach(int number, void (*handler)(int number)) {
    if (handler)
        handlers[number] = handler;
    ((volatile uint8_t *)gic(GICD_ITARGETSR))[number] = 1;
    gic(handler ? GICD_ISENABLER : GICD_ICENABLER)[number / 32] = 1U << number % 32;
}

unsigned machine_mask_interrupts(void) {
    unsigned state;
    __asm__ volatile("mrs %0, cpsr; cpsid i" : "=r"(state)::"memory");
    return state;
}

void machine_restore_interrupts(unsigned state) {
    __asm__ volatile("msr cpsr_c, %0" ::"r"(state) : "memory");
}

void cpu_unmask_interrupts(void) {
    __asm__ volatile("cpsie i" ::: "memory");
}

void cpu_sleep(void) {
    __asm__ volatile("dsb; wfi" ::: "memory");
}

// ---- Exceptions ---------------------------------------------------------------------------------

enum { UNDEFINED, PREFETCH_ABORT, DATA_ABORT };

__attribute__((used)) void cpu_report_fault(int kind, uint32_t pc, uint32_t lr, const char *stack) {
    uint32_t status, address;
    READ(DFSR, status);
    READ(DFAR, address);
    if (stack < port_ram_start)
        port_fault("the C stack overflowed", 0, 0, NULL);
    if (kind != DATA_ABORT)
        port_fault("bad instruction", pc, lr, NULL);
    port_fault((status & DFSR_KIND) == DFSR_PERMISSION ? "protected memory" : "bus error", pc, lr,
               &address);
}

// The vectors are the start of the image. An interrupt moves to the supervisor's stack, and aligns
// it. A fault is reported from the heap's memory, since the stack may be what failed.
__asm__(".pushsection .vectors, \"ax\"\n"
        ".arm\n"
        ".global cpu_reset\n"
        ".type cpu_reset, %function\n"
        "cpu_reset:\n"
        "    b .Lreset\n"
        "    b .Lundefined\n"
        "    b .Lundefined\n"
        "    b .Lprefetch_abort\n"
        "    b .Ldata_abort\n"
        "    b .Lundefined\n"
        "    b .Linterrupt\n"
        "    b .Lundefined\n"
        ".Lreset:\n"
        "    cpsid if, #0x13\n"
        "    bl cpu_stop_caches\n"
        "    ldr sp, =port_stack_top\n"
        "    blx port_start\n"
        ".Linterrupt:\n"
        "    sub lr, #4\n"
        "    srsdb sp!, #0x13\n"
        "    cps #0x13\n"
        "    push {r0-r4, r12, lr}\n"
        "    mov r4, sp\n"
        "    bic sp, #7\n"
        "    blx cpu_dispatch\n"
        "    mov sp, r4\n"
        "    pop {r0-r4, r12, lr}\n"
        "    clrex\n"
        "    rfeia sp!\n"
        ".Lundefined:\n"
        "    mov r0, #0\n"
        "    sub r1, lr, #2\n"
        "    b .Lfault\n"
        ".Lprefetch_abort:\n"
        "    mov r0, #1\n"
        "    sub r1, lr, #4\n"
        "    b .Lfault\n"
        ".Ldata_abort:\n"
        "    mov r0, #2\n"
        "    sub r1, lr, #8\n"
        ".Lfault:\n"
        "    cps #0x13\n"
        "    mov r2, lr\n"
        "    mov r3, sp\n"
        "    ldr sp, =port_ram_end\n"
        "    blx cpu_report_fault\n"
        ".ltorg\n"
        ".thumb\n"
        ".popsection");

// ---- Starting -----------------------------------------------------------------------------------

// U-Boot's `go` leaves its MMU and the caches on, and part of this image may be only in the data
// cache, where fetching instructions does not look. So this stops that cache from filling, writes
// every line of every level back to memory, turns the rest off, and forgets what was fetched. It
// touches no memory meanwhile. It lies beside the vectors, which were the first to be loaded, and
// so to leave the cache.
//
// r0 is twice the level. A line is named by that, its set in r2, and its way in r3.
__asm__(".pushsection .vectors, \"ax\"\n"
        ".arm\n"
        "cpu_stop_caches:\n"
        "    mrc p15, 0, r8, c1, c0, 0\n" // SCTLR
        "    bic r8, #4\n"
        "    mcr p15, 0, r8, c1, c0, 0\n"
        "    isb\n"
        "    mrc p15, 1, r7, c0, c0, 1\n" // CLIDR, which has three bits for each level
        "    bic r7, #0xFF000000\n"
        "    bic r7, #0x00E00000\n"
        "    mov r0, #0\n"
        ".Leach_level:\n"
        "    tst r7, #6\n" // does it hold data?
        "    beq .Lnext_level\n"
        "    mcr p15, 2, r0, c0, c0, 0\n" // CSSELR
        "    isb\n"
        "    mrc p15, 1, r1, c0, c0, 0\n" // CCSIDR
        "    ubfx r2, r1, #13, #15\n"
        "    ubfx r4, r1, #3, #10\n"
        "    clz r5, r4\n" // where the way goes
        "    and r1, #7\n"
        "    add r1, #4\n" // and the set
        ".Leach_set:\n"
        "    mov r3, r4\n"
        ".Leach_way:\n"
        "    orr r6, r0, r2, lsl r1\n"
        "    orr r6, r6, r3, lsl r5\n"
        "    mcr p15, 0, r6, c7, c14, 2\n" // DCCISW
        "    subs r3, #1\n"
        "    bpl .Leach_way\n"
        "    subs r2, #1\n"
        "    bpl .Leach_set\n"
        "    dsb\n"
        ".Lnext_level:\n"
        "    add r0, #2\n"
        "    lsrs r7, #3\n"
        "    bne .Leach_level\n"
        "    bic r8, #1\n"
        "    bic r8, #0x1000\n"
        "    mcr p15, 0, r8, c1, c0, 0\n"
        "    isb\n"
        "    mcr p15, 0, r7, c7, c5, 0\n" // ICIALLU, which takes the branch predictor along
        "    dsb\n"
        "    isb\n"
        "    bx lr\n"
        ".thumb\n"
        ".popsection");

static bool holds(const char *start, const char *end, uint32_t section) {
    return (uintptr_t)start >> SECTION_SHIFT <= section &&
           section <= ((uintptr_t)end - 1) >> SECTION_SHIFT;
}

// Each address stands for itself. Without the MMU, memory would allow no unaligned access.
static void map_memory(void) {
    static _Alignas(16384) uint32_t table[4096];
    for (uint32_t section = 0; section < COUNT_OF(table); section++) {
        uint32_t kind = holds(port_ram_start, port_ram_end, section)       ? MEMORY
                        : holds(port_flash_start, port_flash_end, section) ? MEMORY | READ_ONLY
                                                                           : DEVICE;
        table[section] = section << SECTION_SHIFT | kind;
    }
    uint32_t control;
    READ(ACTLR, control);
    WRITE(ACTLR, control | ACTLR_SMP);
    WRITE(TTBCR, 0);
    WRITE(TTBR0, table);
    WRITE(DACR, 1);
    WRITE(TLBIALL, 0);
    READ(SCTLR, control);
    WRITE(SCTLR, (control & ~SCTLR_OPTIONS) | SCTLR_MMU_AND_CACHES);
}

void cpu_start(void) {
    WRITE(VBAR, port_flash_start);
    map_memory();
    for (unsigned word = 0; word < INTERRUPT_COUNT / 32; word++)
        gic(GICD_ICENABLER)[word] = UINT32_MAX; // the boot loader's have no handlers here
    *gic(GICD_CTLR) = 1;
    *gic(GICC_PMR) = 0xFF;
    *gic(GICC_CTLR) = 1;
    cpu_attach(VIRTUAL_TIMER, port_timer_interrupt);
}

// ---- The generic timer, which the boot loader has started ---------------------------------------

ChipCounter chip_counter(void) {
    uint32_t hertz;
    READ(CNTFRQ, hertz);
    return (ChipCounter){hertz, UINT32_MAX};
}

uint32_t chip_count(void) {
    uint32_t low, high;
    __asm__ volatile("isb; mrrc p15, 1, %0, %1, c14" : "=r"(low), "=r"(high));
    return low;
}

void chip_interrupt_after(uint32_t ticks) {
    WRITE(CNTV_TVAL, ticks);
    WRITE(CNTV_CTL, 1);
}
