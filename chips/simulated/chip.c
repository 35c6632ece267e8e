// The rest of the simulated chip: a little memory, and two pairs of UARTs that are wired together.
#include <errno.h>

#include "chip_driver.h"
#include "simulated.h"
#include "uart_driver.h"

enum { MEMORY_START = 0x20000000, MEMORY_SIZE = 4096, UART_COUNT = 4, HERTZ = 100000000 };

static uint32_t memory[MEMORY_SIZE / 4];
static MachineUart *uarts[UART_COUNT]; // these change only while interrupts are masked

uint32_t machine_frequency(void) {
    return HERTZ;
}

void machine_reset(void) {
    simulated_reset();
}

bool machine_map_memory(uintptr_t *address) {
    uintptr_t offset = *address - MEMORY_START;
    *address = (uintptr_t)memory + offset;
    return offset < MEMORY_SIZE;
}

int machine_uart_open(MachineUart *uart) {
    if (uart->id >= UART_COUNT)
        return ENODEV;
    unsigned state = machine_mask_interrupts();
    bool is_free = !uarts[uart->id];
    if (is_free)
        uarts[uart->id] = uart;
    machine_restore_interrupts(state);
    return is_free ? 0 : EBUSY;
}

void machine_uart_close(MachineUart *uart) {
    unsigned state = machine_mask_interrupts();
    uarts[uart->id] = NULL;
    machine_restore_interrupts(state);
}

// A byte takes no time, and is lost on a receiver whose settings differ.
bool machine_uart_send(MachineUart *uart, uint8_t byte) {
    unsigned state = machine_mask_interrupts();
    MachineUart *other = uarts[uart->id ^ 1];
    if (other && other->baudrate == uart->baudrate && other->bits == uart->bits &&
        other->parity == uart->parity)
        other->receive(other, (uint8_t)(byte & ((1U << uart->bits) - 1)));
    machine_restore_interrupts(state);
    return true;
}

bool machine_uart_is_idle(MachineUart *uart) {
    return true;
}

uint64_t machine_uart_fetch(MachineUart *uart) {
    return 0;
}
