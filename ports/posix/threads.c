// The POSIX port's waiting: bells are pipes, and each alarm is a thread.
#define _GNU_SOURCE // ppoll() and pipe2(), which POSIX has only had since 2024

#include "posix.h"

#include <kiln/port.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000 };

// A wait may end early, so a far time is cut to one that a 32-bit time_t holds.
static struct timespec to_timespec(uint64_t ns) {
    uint64_t seconds = ns / NS_PER_SECOND;
    return (struct timespec){seconds < INT32_MAX ? (time_t)seconds : INT32_MAX,
                             (long)(ns % NS_PER_SECOND)};
}

// ---- Bells --------------------------------------------------------------------------------------

int kiln_port_bell_open(KilnBell *bell) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return errno;
    *bell = (KilnBell){.descriptor = ends[0], .port = ends[1]};
    return 0;
}

void kiln_port_bell_close(KilnBell *bell) {
    close(bell->descriptor);
    close(bell->port);
}

// The write fails only if the pipe is full, and then the bell is ringing already.
void kiln_port_bell_ring(KilnBell *bell) {
    int saved = errno;
    if (write(bell->port, "", 1) < 0)
        errno = saved;
}

void kiln_port_bell_wait(KilnBell *bell, uint64_t deadline_ns) {
    uint64_t now = deadline_ns ? kiln_port_monotonic_ns() : 0;
    struct pollfd entry = {.fd = bell->descriptor, .events = POLLIN};
    struct timespec span = to_timespec(deadline_ns - now);
    if (now < deadline_ns && ppoll(&entry, 1, &span, NULL) <= 0)
        return;
    char rings[64];
    while (read(bell->descriptor, rings, sizeof rings) == sizeof rings) {
    }
}

// ---- Threads ------------------------------------------------------------------------------------

_Static_assert(sizeof(pthread_t) <= sizeof(void *), "a thread's handle must fit a pointer");

typedef union Handle {
    pthread_t thread;
    void *pointer;
} Handle;

// The thread blocks every signal but its own faults, so that the process's go to the host's
// threads.
static int create_thread(pthread_t *thread, const pthread_attr_t *attributes,
                         void *(*run)(void *data), void *data) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int error = pthread_create(thread, attributes, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int kiln_port_thread_start(void **thread, void *(*run)(void *data), void *data, size_t stack_size) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    // A size that suits a board is too little for the C library here.
    size_t least = 4 * (size_t)PTHREAD_STACK_MIN;
    if (stack_size)
        error = pthread_attr_setstacksize(&attributes, stack_size > least ? stack_size : least);
    Handle handle = {0};
    if (!error)
        error = create_thread(&handle.thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    *thread = handle.pointer;
    return error;
}

void kiln_port_thread_join(void *thread) {
    pthread_join((Handle){.pointer = thread}.thread, NULL);
}

// ---- Alarms -------------------------------------------------------------------------------------

typedef struct Ringer {
    void *thread;
    pthread_mutex_t lock; // of the deadline, and held while ringing
    pthread_cond_t changed;
    atomic_bool closing;
} Ringer;

_Thread_local bool kiln_posix_is_alarm;

static void *keep_watch(void *data) {
    kiln_posix_is_alarm = true;
    KilnAlarm *alarm = data;
    Ringer *ringer = alarm->port;
    pthread_mutex_lock(&ringer->lock);
    while (!ringer->closing) {
        struct timespec deadline = to_timespec(alarm->deadline_ns);
        if (kiln_port_monotonic_ns() >= alarm->deadline_ns)
            alarm->deadline_ns = alarm->ring(alarm);
        else
            pthread_cond_timedwait(&ringer->changed, &ringer->lock, &deadline);
    }
    pthread_mutex_unlock(&ringer->lock);
    return NULL;
}

static void free_ringer(Ringer *ringer) {
    pthread_cond_destroy(&ringer->changed);
    pthread_mutex_destroy(&ringer->lock);
    free(ringer);
}

int kiln_port_alarm_open(KilnAlarm *alarm) {
    Ringer *ringer = calloc(1, sizeof *ringer);
    if (!ringer)
        return ENOMEM;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&ringer->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&ringer->lock, NULL);
    alarm->deadline_ns = KILN_NEVER;
    alarm->port = ringer;
    int error = kiln_port_thread_start(&ringer->thread, keep_watch, alarm, 0);
    if (error)
        free_ringer(ringer);
    return error;
}

void kiln_port_alarm_set(KilnAlarm *alarm, uint64_t deadline_ns) {
    Ringer *ringer = alarm->port;
    pthread_mutex_lock(&ringer->lock);
    alarm->deadline_ns = deadline_ns;
    pthread_mutex_unlock(&ringer->lock);
    pthread_cond_signal(&ringer->changed);
}

void kiln_port_alarm_close(KilnAlarm *alarm) {
    Ringer *ringer = alarm->port;
    ringer->closing = true;
    kiln_port_alarm_set(alarm, KILN_NEVER);
    kiln_port_thread_join(ringer->thread);
    free_ringer(ringer);
}
