// What any firmware has before Kiln joins it: vectors, a C runtime, a UART and a tick.
#include "start.h"

#include <picolibc.h>
#include <picotls.h>
#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_DIVIDER REGISTER(0x40004010)
#define TICK_CONTROL REGISTER(0xE000E010)
#define TICK_RELOAD REGISTER(0xE000E014)
#define RESET_CONTROL REGISTER(0xE000ED0C)

enum { HERTZ = 25000000, UART_FULL = 1, UART_SEND = 1, TICK_ON = 7, RESET_REQUEST = 0x05FA0004 };

extern char data_start[], data_end[], data_source[], thread_data[], bss_end[], stack_top[];
int main(void);

volatile uint64_t milliseconds;

void send(char byte) {
    while (UART_STATE & UART_FULL) {
    }
    UART_DATA = (uint8_t)byte;
}

static void tick(void) {
    milliseconds++;
}

void reset(void) {
    memcpy(data_start, data_source, (size_t)(data_end - data_start));
    memset(data_end, 0, (size_t)(bss_end - data_end));
    _set_tls(thread_data);
    UART_DIVIDER = HERTZ / 115200;
    UART_CONTROL = UART_SEND;
    TICK_RELOAD = HERTZ / 1000 - 1;
    TICK_CONTROL = TICK_ON;
    main();
    for (;;)
        RESET_CONTROL = RESET_REQUEST;
}

__attribute__((used, section(".vectors"))) static const uintptr_t vectors[] = {
    (uintptr_t)stack_top, (uintptr_t)reset, [15] = (uintptr_t)tick};
