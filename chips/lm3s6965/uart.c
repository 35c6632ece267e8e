// The three UARTs, each an Arm PL011 on a fixed pair of pins.
#include "lm3s6965.h"

typedef volatile struct Registers {
    uint32_t data, errors, reserved[4], flags, reserved_too[2];
    uint32_t whole_divisor, fraction_divisor, line, control, levels, mask, raw, masked, clear;
} Registers;

enum {
    FLAG_BUSY = 1 << 3,
    FLAG_NOTHING_RECEIVED = 1 << 4,
    FLAG_TRANSMITTER_FULL = 1 << 5,
    LINE_PARITY = 1 << 1,
    LINE_EVEN = 1 << 2,
    LINE_TWO_STOPS = 1 << 3,
    LINE_FIFOS = 1 << 4,
    LINE_BITS_SHIFT = 5,
    CONTROL_ENABLE = 1 | 1 << 8 | 1 << 9,
    LEVELS_TWO_BYTES = 0, // an eighth of the FIFO, which leaves the most time to empty it
    MASK_RECEIVED = 1 << 4 | 1 << 6, // the FIFO is filling, or the line has gone quiet
};

// The transmitter's pin is the one after the receiver's.
static const struct { uint8_t interrupt, receive_pin; } uarts[] = {{5, 0}, {6, 26}, {33, 48}};

static Registers *registers_of(const MachineUart *uart) {
    return (Registers *)register_at(0x4000C000 + uart->id * 0x1000);
}

int chip_uart_interrupt(unsigned id) {
    return id < COUNT_OF(uarts) ? uarts[id].interrupt : -1;
}

bool chip_uart_start(const MachineUart *uart) {
    unsigned pin = uarts[uart->id].receive_pin;
    uint32_t divisor = (8U * LM3S_HERTZ / uart->baudrate + 1) / 2; // in 64ths
    if ((uart->rx && uart->rx->number != pin) || (uart->tx && uart->tx->number != pin + 1) ||
        divisor < 64 || divisor > 0xFFFF * 64)
        return false;
    Registers *registers = registers_of(uart);
    registers->control = 0;
    registers->whole_divisor = divisor / 64;
    registers->fraction_divisor = divisor % 64;
    registers->line = (uart->bits - 5U) << LINE_BITS_SHIFT | LINE_FIFOS |
                      (uart->stop == 2 ? LINE_TWO_STOPS : 0) | (uart->parity ? LINE_PARITY : 0) |
                      (uart->parity == MACHINE_EVEN ? LINE_EVEN : 0);
    registers->levels = LEVELS_TWO_BYTES;
    registers->mask = MASK_RECEIVED;
    // A receiver that has no pin yet would take the silence for a break.
    lm3s_select_peripheral(pin);
    lm3s_select_peripheral(pin + 1);
    registers->control = CONTROL_ENABLE;
    return true;
}

void chip_uart_stop(const MachineUart *uart) {
    registers_of(uart)->mask = 0;
    registers_of(uart)->control = 0;
}

int chip_uart_take(const MachineUart *uart) {
    Registers *registers = registers_of(uart);
    return registers->flags & FLAG_NOTHING_RECEIVED ? -1 : (uint8_t)registers->data;
}

bool machine_uart_send(MachineUart *uart, uint8_t byte) {
    if (registers_of(uart)->flags & FLAG_TRANSMITTER_FULL)
        return false;
    registers_of(uart)->data = byte;
    return true;
}

bool machine_uart_is_idle(MachineUart *uart) {
    return !(registers_of(uart)->flags & FLAG_BUSY);
}
