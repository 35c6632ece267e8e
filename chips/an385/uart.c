// The five UARTs. Each has 8 bits, no parity, one stop bit, and pins of its own.
#include "cortex_m.h"

typedef volatile struct Registers { uint32_t data, state, control, interrupts, divisor; } Registers;

enum { TRANSMIT = 1, RECEIVE = 2, INTERRUPT_ON_RECEIVE = 8, LEAST_DIVISOR = 16 };

static const struct {
    uint8_t interrupt, page;
} uarts[] = {{0, 4}, {2, 5}, {4, 6}, {18, 7}, {20, 9}};

static Registers *registers_of(const MachineUart *uart) {
    return (Registers *)register_at(0x40000000 + uarts[uart->id].page * 0x1000);
}

int chip_uart_interrupt(unsigned id) {
    return id < COUNT_OF(uarts) ? uarts[id].interrupt : -1;
}

bool chip_uart_start(const MachineUart *uart) {
    uint32_t divisor = machine_frequency() / uart->baudrate;
    if (uart->bits != 8 || uart->stop != 1 || uart->parity || uart->tx || uart->rx ||
        divisor < LEAST_DIVISOR || divisor > 0xFFFFF)
        return false;
    registers_of(uart)->divisor = divisor;
    registers_of(uart)->control = TRANSMIT | RECEIVE | INTERRUPT_ON_RECEIVE;
    return true;
}

void chip_uart_stop(const MachineUart *uart) {
    registers_of(uart)->control = 0;
}

int chip_uart_take(const MachineUart *uart) {
    Registers *registers = registers_of(uart);
    registers->interrupts = RECEIVE;
    return registers->state & RECEIVE ? (uint8_t)registers->data : -1;
}

bool machine_uart_send(MachineUart *uart, uint8_t byte) {
    if (!machine_uart_is_idle(uart))
        return false;
    registers_of(uart)->data = byte;
    return true;
}

// The hardware tells no more than that its buffer is empty.
bool machine_uart_is_idle(MachineUart *uart) {
    return !(registers_of(uart)->state & TRANSMIT);
}
