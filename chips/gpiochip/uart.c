// UART n is the terminal /dev/serialN: a Raspberry Pi has that link, and elsewhere udev can make
// it.
#include "gpiochip.h"

#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <kiln/port.h>
#include <kiln/task.h>

#include "uart_driver.h"

// What lies beyond the kernel's sight. A UART hands over its input at every 32 bytes or fewer, and
// a USB adapter every 16 ms. An adapter also takes in hundreds of bytes before it has sent any.
enum { LARGEST_BATCH = 32, LONGEST_DELAY_MS = 20, LARGEST_ADAPTER_BUFFER = 1024 };

typedef struct Port {
    Watch watch;
    MachineUart *uart;   // NULL unless it is open
    uint64_t sent_by_ns; // when all that was written will have left, going by the rate
} Port;

static Port ports[8];

static void read_input(Watch *watch) {
    MachineUart *uart = ((Port *)watch)->uart;
    uint8_t bytes[64];
    ssize_t count = read(watch->descriptor, bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        gpiochip_unwatch(watch); // the device has gone
    for (ssize_t i = 0; i < count; i++)
        uart->receive(uart, bytes[i]);
}

static int set_up(Port *port, const MachineUart *uart) {
    static const unsigned sizes[] = {CS5, CS6, CS7, CS8};
    struct termios2 raw = {.c_cflag = BOTHER | CREAD | CLOCAL | sizes[uart->bits - 5] |
                                      (uart->stop == 2 ? CSTOPB : 0) | (uart->parity ? PARENB : 0) |
                                      (uart->parity == MACHINE_ODD ? PARODD : 0),
                           .c_cc[VMIN] = 1,
                           .c_ispeed = uart->baudrate,
                           .c_ospeed = uart->baudrate};
    char path[32];
    snprintf(path, sizeof path, "/dev/serial%d", uart->id);
    int file = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? ENODEV : errno;
    *port = (Port){.watch = {.descriptor = file, .ready = read_input}};
    int error = ioctl(file, TCSETSF2, &raw) != 0 ? errno : gpiochip_watch(&port->watch);
    if (error)
        close(file);
    return error;
}

int machine_uart_open(MachineUart *uart) {
    if (uart->id >= sizeof ports / sizeof *ports)
        return ENODEV;
    unsigned state = machine_mask_interrupts();
    Port *port = &ports[uart->id];
    int error = port->uart ? EBUSY : uart->tx || uart->rx ? EINVAL : set_up(port, uart);
    if (!error)
        port->uart = uart;
    machine_restore_interrupts(state);
    return error;
}

void machine_uart_close(MachineUart *uart) {
    unsigned state = machine_mask_interrupts();
    Port *port = &ports[uart->id];
    gpiochip_unwatch(&port->watch);
    close(port->watch.descriptor);
    port->uart = NULL;
    machine_restore_interrupts(state);
}

uint64_t machine_uart_fetch(MachineUart *uart) {
    unsigned state = machine_mask_interrupts();
    read_input(&ports[uart->id].watch);
    machine_restore_interrupts(state);
    return LARGEST_BATCH * machine_uart_byte_ns(uart) + LONGEST_DELAY_MS * KILN_MS;
}

// As on a cut wire, what is sent to a device that has gone is lost.
bool machine_uart_send(MachineUart *uart, uint8_t byte) {
    Port *port = &ports[uart->id];
    if (write(port->watch.descriptor, &byte, 1) != 1)
        return errno != EAGAIN && errno != EINTR;
    uint64_t now = kiln_port_monotonic_ns();
    if (port->sent_by_ns < now)
        port->sent_by_ns = now;
    port->sent_by_ns += machine_uart_byte_ns(uart);
    return true;
}

// The kernel's queue empties first, and then the hardware's. Not every adapter tells of that.
bool machine_uart_is_idle(MachineUart *uart) {
    Port *port = &ports[uart->id];
    int waiting = 0;
    unsigned status;
    if (ioctl(port->watch.descriptor, TIOCOUTQ, &waiting) == 0 && waiting > 0)
        return false;
    if (ioctl(port->watch.descriptor, TIOCSERGETLSR, &status) == 0)
        return status & TIOCSER_TEMT;
    uint64_t now = kiln_port_monotonic_ns();
    uint64_t latest = now + LARGEST_ADAPTER_BUFFER * machine_uart_byte_ns(uart);
    if (port->sent_by_ns > latest)
        port->sent_by_ns = latest;
    return now >= port->sent_by_ns;
}
