// The smallest port: a console, a clock and sleep. It refuses alarms and threads, so tasks that are
// periodic or have a thread cannot start. ports/systems/bare-metal/alarms.c shows what alarms take.
#include <kiln/port.h>

#include <errno.h>

#include "start.h"

const char kiln_port_name[] = "mine";

// The VM is given a buffer.
void *kiln_port_allocate(size_t size) {
    return NULL;
}

void kiln_port_release(void *block, size_t size) {
}

size_t kiln_port_stack_size(void) {
    return 16384;
}

int kiln_port_write(KilnStream stream, const char *text, size_t size) {
    while (size--)
        send(*text++);
    return 0;
}

bool kiln_port_is_terminal(KilnStream stream) {
    return false;
}

// A tick may come between the two halves of a reading.
uint64_t kiln_port_monotonic_ns(void) {
    uint64_t now = milliseconds;
    while (now != milliseconds)
        now = milliseconds;
    return now * 1000000;
}

bool kiln_port_calendar_ns(int64_t *now) {
    return false;
}

int kiln_port_bell_open(KilnBell *bell) {
    bell->descriptor = -1;
    return 0;
}

void kiln_port_bell_close(KilnBell *bell) {
}

// A wait may end early, and the next tick ends this one. So ringing has nothing to do.
void kiln_port_bell_wait(KilnBell *bell, uint64_t deadline_ns) {
    __asm__ volatile("wfi");
}

void kiln_port_bell_ring(KilnBell *bell) {
}

int kiln_port_alarm_open(KilnAlarm *alarm) {
    return ENOSYS;
}

void kiln_port_alarm_set(KilnAlarm *alarm, uint64_t deadline_ns) {
}

void kiln_port_alarm_close(KilnAlarm *alarm) {
}

int kiln_port_thread_start(void **thread, void *(*run)(void *data), void *data, size_t stack_size) {
    return ENOSYS;
}

void kiln_port_thread_join(void *thread) {
}
