// Waiting for descriptors, while the VM's tasks go on running.
//
// There is one wait, a poll() that includes the VM's own descriptor. An epoll is waited for as any
// other descriptor is, and is then asked what it has.
#ifndef KILN_DESCRIPTORS_H
#define KILN_DESCRIPTORS_H

#define _GNU_SOURCE // ppoll(), which POSIX has only had since 2024

#include <kiln/task.h>

#include <poll.h>

// When a wait of so many seconds ends. A negative number is for ever.
uint64_t kiln_select_deadline(KilnVm *vm, double seconds);

// Sleeps until a descriptor is ready, the deadline comes or the VM has work, and does that work.
// Returns whether one is ready. `watched` has room for one more than `count`.
bool kiln_select_poll(KilnVm *vm, struct pollfd *watched, size_t count, uint64_t deadline_ns);

// Appends (descriptor, events).
void kiln_select_note(KilnVm *vm, KilnValue list, int descriptor, uint32_t events);

extern const KilnType kiln_select_epoll_type; // on Linux

#endif
