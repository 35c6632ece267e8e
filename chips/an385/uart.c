// The five UARTs. Each has 8 bits, no parity, one stop bit, and pins of its own.
#include "cortex_m.h"

typedef volatile struct Registers { uint32_t data, state, control, interrupts, divisor; } Registers;

enum { TRANSMIT = 1, RECEIVE = 2, INTERRUPT_ON_RECEIVE = 8, LEAST_DIVISOR = 16 };

// A byte is ten bits, and may have to wait for the start of the first.
enum { BITS_IN_A_BYTE = 10, BITS_TO_START = 1 };

// Each GPIO block has a register that hands pins of the expansion port to their peripherals.
#define GPIO_ALTFUNCSET(block) REGISTER(0x40010018 + (block)*0x1000)

static const struct {
    uint8_t interrupt, page, gpio;
    uint16_t pins;
} uarts[] = {{0, 4, 0, 0},
             {2, 5, 1, 1 << 7 | 1 << 8},
             {4, 6, 0, 0},
             {18, 7, 0, 1 << 0 | 1 << 4},
             {20, 9, 1, 1 << 10 | 1 << 14}};

// The hardware tells only of its buffer, and not of the byte that it is shifting out. So this is
// when each UART was last written to, and the ticks that it needed from then.
static struct { uint32_t start, ticks; } sending[COUNT_OF(uarts)];

static Registers *registers_of(const MachineUart *uart) {
    return (Registers *)register_at(0x40000000 + uarts[uart->id].page * 0x1000);
}

int chip_uart_interrupt(unsigned id) {
    return id < COUNT_OF(uarts) ? uarts[id].interrupt : -1;
}

bool chip_uart_start(const MachineUart *uart) {
    uint32_t divisor = (machine_frequency() + uart->baudrate / 2) / uart->baudrate;
    if (uart->bits != 8 || uart->stop != 1 || uart->parity || uart->tx || uart->rx ||
        divisor < LEAST_DIVISOR || divisor > 0xFFFFF)
        return false;
    if (uarts[uart->id].pins)
        GPIO_ALTFUNCSET(uarts[uart->id].gpio) = uarts[uart->id].pins;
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
    Registers *registers = registers_of(uart);
    if (registers->state & TRANSMIT)
        return false;
    unsigned bytes = machine_uart_is_idle(uart) ? 1 : 2;
    registers->data = byte;
    sending[uart->id].start = chip_count();
    sending[uart->id].ticks = (BITS_TO_START + bytes * BITS_IN_A_BYTE) * registers->divisor;
    return true;
}

bool machine_uart_is_idle(MachineUart *uart) {
    if (chip_count() - sending[uart->id].start >= sending[uart->id].ticks)
        sending[uart->id].ticks = 0;
    return !sending[uart->id].ticks && !(registers_of(uart)->state & TRANSMIT);
}
