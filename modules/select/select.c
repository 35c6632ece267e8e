// poll(), while the VM's tasks go on running.
#define _POSIX_C_SOURCE 200809L

#include <kiln/task.h>

#include <errno.h>
#include <poll.h>

static int milliseconds_until(KilnVm *vm, uint64_t deadline_ns) {
    uint64_t now = kiln_now(vm), span_ns = deadline_ns > now ? deadline_ns - now : 0;
    return span_ns > 1000 * KILN_SECOND ? 1000000 : (int)((span_ns + KILN_MS - 1) / KILN_MS);
}

// (a dict of events by descriptor, seconds or a negative number, whether a task's run also ends the
// wait) -> a list of (descriptor, events)
static KilnValue wait_for(KilnVm *vm, void *state, const KilnArg *args) {
    size_t count = 0, room = kiln_length(vm, args[0].value);
    struct pollfd *watched = kiln_memory(vm, (room + 1) * sizeof *watched);
    KilnValue key, events, ready = kiln_list(vm, 0, NULL);
    for (size_t at = 0; count < room && kiln_dict_next(vm, args[0].value, &at, &key, &events);)
        watched[count++] =
            (struct pollfd){(int)kiln_to_int(vm, key), (short)kiln_to_int(vm, events), 0};
    double seconds = args[1].as_float;
    uint64_t deadline =
        seconds >= 0 && seconds < 1e9 ? kiln_now(vm) + (uint64_t)(seconds * 1e9) : KILN_NEVER;
    watched[count] = (struct pollfd){kiln_descriptor(vm), POLLIN, 0};
    kiln_output(vm, KILN_STDOUT, "", 0);
    for (bool is_over = false; !is_over;) {
        uint64_t next = kiln_next_deadline(vm);
        if (poll(watched, count + 1, milliseconds_until(vm, next < deadline ? next : deadline)) <
            0) {
            if (errno != EINTR)
                kiln_raise_errno(vm, errno, NULL);
            kiln_safe_point(vm);
            continue;
        }
        for (size_t i = 0; i < count; i++)
            if (watched[i].revents)
                kiln_append(vm, ready,
                            kiln_tuple(vm, 2,
                                       (KilnValue[]){kiln_int(vm, watched[i].fd),
                                                     kiln_int(vm, watched[i].revents)}));
        if (kiln_poll(vm) != KILN_OK)
            return NULL;
        is_over = args[2].as_bool || kiln_length(vm, ready) || kiln_now(vm) >= deadline;
    }
    return ready;
}

#define NAMED(name) KILN_CONSTANT(#name, name)

// clang-format off
KILN_MODULE(select, .members = KILN_MEMBERS(
    KILN_FUNCTION("_wait", wait_for, KILN_INSTANCE("watched", kiln_dict_type), KILN_FLOAT("seconds"),
                  KILN_BOOL_OR("once", false)),
    KILN_OBJECT("error", &kiln_os_error),
    NAMED(POLLIN), NAMED(POLLPRI), NAMED(POLLOUT), NAMED(POLLERR), NAMED(POLLHUP), NAMED(POLLNVAL)));
// clang-format on
