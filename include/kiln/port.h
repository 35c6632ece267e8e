// Bringing Kiln up on a platform: a port defines these functions, and is linked beside the core.
// None of them raises, and any VM on any thread may call them.
#ifndef KILN_PORT_H
#define KILN_PORT_H

#include <kiln/kiln.h>

#ifdef __cplusplus
extern "C" {
#endif

// What sys.platform says.
extern const char kiln_port_name[];

// The allocator of a VM whose host names neither one nor a buffer. It may return NULL.
void *kiln_port_allocate(size_t size);
void kiln_port_release(void *block, size_t size);

// The bytes of C stack that a VM may use, unless its host says otherwise.
size_t kiln_port_stack_size(void);

// Writes to the console, or flushes it when `size` is 0. Returns 0 or an errno.
int kiln_port_write(KilnStream stream, const char *text, size_t size);

// Nanoseconds on a clock that never steps back.
uint64_t kiln_port_monotonic_ns(void);

// Nanoseconds since 1970. Returns false on a platform that has no calendar clock.
bool kiln_port_calendar_ns(int64_t *now);

// Sleeps until the monotonic clock reaches `deadline_ns`. A signal or an interrupt ends it early.
void kiln_port_sleep_until(uint64_t deadline_ns);

#ifdef __cplusplus
}
#endif
#endif
