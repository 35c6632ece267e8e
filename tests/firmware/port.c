// The least port that runs under an emulator. Its console and its clock are Arm semihosting, which
// faults on a real board that has no debugger. It has no allocator, so a VM needs a buffer.
#include <kiln/port.h>

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

const char kiln_port_name[] = "semihosting";

void *kiln_port_allocate(size_t size) {
    return NULL;
}

void kiln_port_release(void *block, size_t size) {
}

size_t kiln_port_stack_size(void) {
    return 12288;
}

int kiln_port_write(KilnStream stream, const char *text, size_t size) {
    // No descriptor is open at the start. The mode chooses between the terminal's two streams.
    int descriptor = open(":tt", O_WRONLY | (stream == KILN_STDOUT ? O_TRUNC : O_APPEND));
    bool written = size == 0 || write(descriptor, text, size) == (ssize_t)size;
    close(descriptor);
    return written ? 0 : EIO;
}

uint64_t kiln_port_monotonic_ns(void) {
    return (uint64_t)clock() * (1000000000U / CLOCKS_PER_SEC);
}

bool kiln_port_calendar_ns(int64_t *now) {
    *now = 0;
    return false;
}

int kiln_port_bell_open(KilnBell *bell) {
    *bell = (KilnBell){.descriptor = -1};
    return 0;
}

void kiln_port_bell_close(KilnBell *bell) {
}

void kiln_port_bell_ring(KilnBell *bell) {
}

void kiln_port_bell_wait(KilnBell *bell, uint64_t deadline_ns) {
}

void kiln_port_alarm_set(KilnAlarm *alarm, uint64_t deadline_ns) {
}

void kiln_port_alarm_close(KilnAlarm *alarm) {
}

void kiln_port_thread_join(void *thread) {
}
