// What lies under machine.UART. uart.c does the buffering and the waiting, so none of these waits.
#ifndef MACHINE_UART_DRIVER_H
#define MACHINE_UART_DRIVER_H

#include "pin_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum MachineParity { MACHINE_NO_PARITY, MACHINE_EVEN, MACHINE_ODD } MachineParity;

typedef struct MachineUart {
    // The driver's interrupt handler calls this with each byte that arrives.
    void (*receive)(struct MachineUart *uart, uint8_t byte);
    const MachinePin *tx, *rx; // NULL for the UART's usual pin
    uint32_t baudrate;         // above 0
    uint8_t id;
    uint8_t bits; // 5 to 8
    uint8_t parity;
    uint8_t stop; // 1 or 2
} MachineUart;

// Sets up a UART and its pins, and keeps the pointer until it is closed. Returns 0, or ENODEV if
// there is no such UART, EBUSY if it is open or is the console, or EINVAL for a setting or a pin
// that it cannot use.
int machine_uart_open(MachineUart *uart);
// After this, `receive` is not called again.
void machine_uart_close(MachineUart *uart);

// Returns false if the transmitter has no room yet.
bool machine_uart_send(MachineUart *uart, uint8_t byte);
// Whether the last bit has left.
bool machine_uart_is_idle(MachineUart *uart);

#ifdef __cplusplus
}
#endif
#endif
