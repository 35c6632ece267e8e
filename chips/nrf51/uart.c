// The one UART, which may use any pins. It has 8 bits, one stop bit, and even parity or none.
#include "nrf51.h"

#define STARTRX REGISTER(0x40002000)
#define STARTTX REGISTER(0x40002008)
#define RXDRDY REGISTER(0x40002108)
#define TXDRDY REGISTER(0x4000211C)
#define INTENSET REGISTER(0x40002304)
#define ENABLE REGISTER(0x40002500)
#define PSELTXD REGISTER(0x4000250C)
#define PSELRXD REGISTER(0x40002514)
#define RXD REGISTER(0x40002518)
#define TXD REGISTER(0x4000251C)
#define BAUDRATE REGISTER(0x40002524)
#define CONFIG REGISTER(0x4000256C)

enum { INTERRUPT = 2, ENABLED = 4, INTERRUPT_ON_RXDRDY = 1 << 2, WITH_PARITY = 7 << 1 };

// TXDRDY tells only that a byte has gone, so it is never set before the first.
static bool has_sent;

int chip_uart_interrupt(unsigned id) {
    return id == 0 ? INTERRUPT : -1;
}

bool chip_uart_start(const MachineUart *uart) {
    if (uart->bits != 8 || uart->stop != 1 || uart->parity == MACHINE_ODD ||
        uart->baudrate < 1200 || uart->baudrate > 1000000)
        return false;
    unsigned tx = uart->tx ? uart->tx->number : NRF51_TX;
    unsigned rx = uart->rx ? uart->rx->number : NRF51_RX;
    GPIO_OUTSET = 1U << tx;
    GPIO_PIN_CNF[tx] = CNF_OUTPUT;
    GPIO_PIN_CNF[rx] = CNF_PULL_UP;
    PSELTXD = tx;
    PSELRXD = rx;
    // The rate is a fraction of 16 MHz, in the top 20 bits.
    BAUDRATE = (uart->baudrate * 1024 + 15625 / 2) / 15625 << 12;
    CONFIG = uart->parity ? WITH_PARITY : 0;
    ENABLE = ENABLED;
    INTENSET = INTERRUPT_ON_RXDRDY;
    STARTRX = 1;
    STARTTX = 1;
    has_sent = false;
    return true;
}

void chip_uart_stop(const MachineUart *uart) {
    ENABLE = 0;
}

int chip_uart_take(const MachineUart *uart) {
    if (!RXDRDY)
        return -1;
    RXDRDY = 0;
    return (uint8_t)RXD;
}

bool machine_uart_send(MachineUart *uart, uint8_t byte) {
    if (!machine_uart_is_idle(uart))
        return false;
    TXDRDY = 0;
    TXD = byte;
    has_sent = true;
    return true;
}

bool machine_uart_is_idle(MachineUart *uart) {
    return !has_sent || TXDRDY;
}
