// UART1 to UART5, each on the pads that are named after it.
#include "imx.h"

typedef volatile struct Registers {
    uint32_t urxd, reserved[15], utxd, reserved_too[15];
    uint32_t ucr1, ucr2, ucr3, ucr4, ufcr, usr1, usr2, uesc, utim, ubir, ubmr, ubrc, onems, uts;
} Registers;

#define CCM_CSCDR1 REGISTER(0x020C4024)

enum {
    CSCDR1_DIVISOR = 0x3F,
    CSCDR1_FROM_CRYSTAL = 1 << 6,
    UCR1_ENABLE = 1 | 1 << 9, // with an interrupt for what is received
    UCR2_RUN = 7 | 1 << 14,   // out of reset, receiving, transmitting, and ignoring RTS
    UCR2_8_BITS = 1 << 5,
    UCR2_TWO_STOPS = 1 << 6,
    UCR2_ODD = 1 << 7,
    UCR2_PARITY = 1 << 8,
    UCR3_MUXED = 1 << 2 | 15 << 7, // and nothing that serves a modem or detects a rate
    UCR4_NO_INTERRUPTS = 32 << 10,
    UFCR_UNDIVIDED = 5 << 7 | 2 << 10 | 1, // and an interrupt at the first byte
    USR2_RECEIVED = 1,
    USR2_ALL_SENT = 1 << 3,
    UTS_TRANSMITTER_FULL = 1 << 4,
    FIRST_INTERRUPT = 58,
};

// The receiver's pin is the one after the transmitter's.
static const struct {
    uintptr_t base;
    uint8_t transmit_pin;
} uarts[] = {
    {0x02020000, 16}, {0x021E8000, 20}, {0x021EC000, 24}, {0x021F0000, 28}, {0x021F4000, 30}};

static Registers *registers_of(const MachineUart *uart) {
    return (Registers *)register_at(uarts[uart->id - 1].base);
}

// As the boot loader left it.
static uint32_t clock_hertz(void) {
    uint32_t choice = CCM_CSCDR1;
    return (choice & CSCDR1_FROM_CRYSTAL ? 24000000 : 80000000) / ((choice & CSCDR1_DIVISOR) + 1);
}

// The boot loader may still be saying its last words.
static void let_finish(Registers *registers) {
    for (uint32_t turn = 0; turn < PORT_MOST_TURNS; turn++)
        if (registers->usr2 & USR2_ALL_SENT)
            return;
}

int chip_uart_interrupt(unsigned id) {
    return id - 1 < COUNT_OF(uarts) ? FIRST_INTERRUPT + (int)id - 1 : -1;
}

bool chip_uart_start(const MachineUart *uart) {
    unsigned pin = uarts[uart->id - 1].transmit_pin;
    // The rate is the clock / 16 * (UBIR + 1) / (UBMR + 1).
    uint32_t multiplier = uart->baudrate < 2400 ? 1 : 16;
    uint32_t divisor = (clock_hertz() / 16 * multiplier + uart->baudrate / 2) / uart->baudrate;
    if ((uart->tx && uart->tx->number != pin) || (uart->rx && uart->rx->number != pin + 1) ||
        uart->bits < 7 || divisor < multiplier || divisor > 0x10000)
        return false;
    Registers *registers = registers_of(uart);
    let_finish(registers);
    registers->ucr1 = 0;
    registers->ucr2 = UCR2_RUN | (uart->bits == 8 ? UCR2_8_BITS : 0) |
                      (uart->stop == 2 ? UCR2_TWO_STOPS : 0) | (uart->parity ? UCR2_PARITY : 0) |
                      (uart->parity == MACHINE_ODD ? UCR2_ODD : 0);
    registers->ucr3 = UCR3_MUXED;
    registers->ucr4 = UCR4_NO_INTERRUPTS;
    registers->ufcr = UFCR_UNDIVIDED;
    registers->ubir = multiplier - 1;
    registers->ubmr = divisor - 1;
    // A receiver that has no pad yet would take the silence for a break.
    MachinePinConfig config = {MACHINE_ALT, MACHINE_PULL_UP, MACHINE_DRIVE_5, 0};
    imx_select_peripheral(pin, config);
    imx_select_peripheral(pin + 1, config);
    registers->ucr1 = UCR1_ENABLE;
    return true;
}

void chip_uart_stop(const MachineUart *uart) {
    registers_of(uart)->ucr1 = 0;
}

int chip_uart_take(const MachineUart *uart) {
    Registers *registers = registers_of(uart);
    return registers->usr2 & USR2_RECEIVED ? (uint8_t)registers->urxd : -1;
}

bool machine_uart_send(MachineUart *uart, uint8_t byte) {
    if (registers_of(uart)->uts & UTS_TRANSMITTER_FULL)
        return false;
    registers_of(uart)->utxd = byte;
    return true;
}

bool machine_uart_is_idle(MachineUart *uart) {
    return registers_of(uart)->usr2 & USR2_ALL_SENT;
}
