// The POSIX port's console input. A thread stands in for a UART's interrupt: it sleeps in poll()
// and signals the listener. It never reads, so what the prompt has not taken is left for input().
#define _POSIX_C_SOURCE 200809L

#include <kiln/console.h>
#include <kiln/port.h>
#include <kiln/task.h>

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <termios.h>
#include <unistd.h>

static struct {
    KilnEvent *event;
    bool is_terminal;
    struct termios usual;
    void *thread; // NULL until there is a need to wait
    KilnBell bell;
    atomic_bool is_wanted, is_ending;
} console;

static void *watch(void *data) {
    while (!console.is_ending) {
        struct pollfd entries[] = {{.fd = console.bell.descriptor, .events = POLLIN},
                                   {.fd = console.is_wanted ? STDIN_FILENO : -1, .events = POLLIN}};
        poll(entries, 2, -1);
        kiln_port_bell_wait(&console.bell, 0);
        if (entries[1].revents) {
            console.is_wanted = false;
            kiln_signal(console.event);
        }
    }
    return NULL;
}

static bool start_watching(void) {
    if (kiln_port_bell_open(&console.bell) != 0)
        return false;
    console.is_ending = false;
    if (kiln_port_thread_start(&console.thread, watch, NULL, 0) != 0)
        kiln_port_bell_close(&console.bell);
    return console.thread != NULL;
}

static void stop_watching(void) {
    console.is_ending = true;
    kiln_port_bell_ring(&console.bell);
    kiln_port_thread_join(console.thread);
    kiln_port_bell_close(&console.bell);
    console.thread = NULL;
}

// Ctrl-\ still quits, as the way out of a task that never returns.
static void take_terminal(void) {
    console.is_terminal = tcgetattr(STDIN_FILENO, &console.usual) == 0;
    struct termios raw = console.usual;
    raw.c_iflag &= ~(tcflag_t)(ICRNL | INLCR | IXON);
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN);
    raw.c_oflag |= OPOST | ONLCR;
    raw.c_cc[VINTR] = raw.c_cc[VSUSP] = _POSIX_VDISABLE;
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    if (console.is_terminal)
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

void kiln_port_listen(KilnEvent *event) {
    if (event == console.event)
        return;
    if (console.thread)
        stop_watching();
    if (!console.event)
        take_terminal();
    else if (!event && console.is_terminal)
        tcsetattr(STDIN_FILENO, TCSANOW, &console.usual);
    console.event = event;
}

// Where no thread can be had, it waits after all.
int kiln_port_read(void) {
    struct pollfd entry = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&entry, 1, 0) <= 0 && (!console.event || console.thread || start_watching())) {
        console.is_wanted = true;
        if (console.thread)
            kiln_port_bell_ring(&console.bell);
        return KILN_NO_INPUT;
    }
    unsigned char byte;
    ssize_t count;
    while ((count = read(STDIN_FILENO, &byte, 1)) < 0 && errno == EINTR) {
    }
    return count == 1 ? byte : KILN_END_OF_INPUT;
}
