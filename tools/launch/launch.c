#define _POSIX_C_SOURCE 200809L

#include "launch.h"

#include <kiln/port.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>

// Python's status for output that was lost at exit.
enum { STATUS_LOST_OUTPUT = 120 };

static KilnVm *_Atomic running;

static void interrupt(int signal_number) {
    kiln_interrupt(running);
}

// Without SA_RESTART, so that a read or a sleep ends and the VM reaches a safe point.
static void set_handler(int signal_number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

// A shell starts background jobs with SIGINT ignored, and it must stay so.
static bool is_ignored(int signal_number) {
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

int kn_launch(const KilnConfig *config, void (*run)(KilnVm *vm, void *data), void *data) {
    // A closed pipe or a file past its limit is an OSError, not the end of the process.
    set_handler(SIGPIPE, SIG_IGN);
    set_handler(SIGXFSZ, SIG_IGN);

    KilnVm *vm;
    if (kiln_open(&vm, config) != KILN_OK)
        return 1;

    bool interruptible = !is_ignored(SIGINT);
    running = vm;
    if (interruptible)
        set_handler(SIGINT, interrupt);
    run(vm, data);
    KilnValue error = kiln_error(vm);
    bool interrupted = error && kiln_is_instance(error, &kiln_keyboard_interrupt);
    int status = kiln_report_error(vm);
    if (interruptible)
        set_handler(SIGINT, SIG_DFL);

    if (kiln_close(vm) != KILN_OK && status == 0)
        status = 1;
    int failure = kiln_port_write(KILN_STDOUT, "", 0);
    if (failure) {
        fprintf(stderr, "OSError: cannot write to standard output: %s\n", strerror(failure));
        status = STATUS_LOST_OUTPUT;
    }
    // Dying of the signal tells a shell to stop its script too.
    if (interrupted && interruptible)
        raise(SIGINT);
    return status;
}
