// select.epoll: the kernel keeps the list, so a wait costs nothing for a descriptor that is idle.
#include "descriptors.h"

#ifdef __linux__
#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

typedef struct Epoll {
    KilnObject base;
    int number;
    bool is_open;
} Epoll;

static int descriptor_of(KilnVm *vm, const Epoll *self) {
    if (!self->is_open)
        kiln_raise(vm, &kiln_value_error, "I/O operation on closed epoll object");
    return self->number;
}

static KilnValue epoll_new(KilnVm *vm, void *object, const KilnArg *args) {
    Epoll *self = object;
    if (args[0].as_int <= 0 && args[0].as_int != -1)
        kiln_raise(vm, &kiln_value_error, "negative sizehint");
    int flags = (int)args[1].as_int | EPOLL_CLOEXEC;
    self->number = epoll_create1(flags);
    if (self->number < 0 && errno == EMFILE) {
        kiln_collect(vm);
        self->number = epoll_create1(flags);
    }
    if (self->number < 0)
        kiln_raise_errno(vm, errno, NULL);
    self->is_open = true;
    return object;
}

static void close_epoll(void *object) {
    Epoll *self = object;
    if (self->is_open)
        close(self->number);
    self->is_open = false;
}

static KilnValue epoll_close(KilnVm *vm, void *object, const KilnArg *args) {
    close_epoll(object);
    return KILN_NONE;
}

static KilnValue epoll_enter(KilnVm *vm, void *object, const KilnArg *args) {
    descriptor_of(vm, object);
    return object;
}

static KilnValue epoll_fileno(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_int(vm, descriptor_of(vm, object));
}

static KilnValue epoll_closed(KilnVm *vm, void *object) {
    return kiln_bool(!((Epoll *)object)->is_open);
}

static KilnValue control(KilnVm *vm, void *object, int operation, KilnValue file, int64_t events) {
    int number = (int)kiln_to_int(
        vm, kiln_call_method(vm, kiln_import(vm, "select"), "_descriptor", 1, &file));
    struct epoll_event event = {.events = (uint32_t)events, .data.fd = number};
    if (epoll_ctl(descriptor_of(vm, object), operation, number, &event) != 0)
        kiln_raise_errno(vm, errno, NULL);
    return KILN_NONE;
}

static KilnValue epoll_register(KilnVm *vm, void *object, const KilnArg *args) {
    return control(vm, object, EPOLL_CTL_ADD, args[0].value, args[1].as_int);
}

static KilnValue epoll_modify(KilnVm *vm, void *object, const KilnArg *args) {
    return control(vm, object, EPOLL_CTL_MOD, args[0].value, args[1].as_int);
}

static KilnValue epoll_unregister(KilnVm *vm, void *object, const KilnArg *args) {
    return control(vm, object, EPOLL_CTL_DEL, args[0].value, 0);
}

static KilnValue epoll_poll(KilnVm *vm, void *object, const KilnArg *args) {
    enum { FEW = 64, USUAL_MOST = 1023 };
    bool is_endless = !args[0].value || args[0].value == KILN_NONE;
    uint64_t deadline =
        kiln_select_deadline(vm, is_endless ? -1 : kiln_to_float(vm, args[0].value));
    int64_t most = args[1].as_int == -1 ? USUAL_MOST : args[1].as_int;
    if (most < 1 || most > INT32_MAX / (int)sizeof(struct epoll_event))
        kiln_raise(vm, &kiln_value_error, "maxevents must be greater than 0, got %R",
                   args[1].value);
    struct epoll_event few[FEW];
    struct epoll_event *events = most <= FEW ? few : kiln_memory(vm, (size_t)most * sizeof *events);
    int count;
    while (!(count = epoll_wait(descriptor_of(vm, object), events, (int)most, 0)) &&
           kiln_now(vm) < deadline)
        kiln_select_poll(vm, (struct pollfd[2]){{descriptor_of(vm, object), POLLIN, 0}}, 1,
                         deadline);
    if (count < 0)
        kiln_raise_errno(vm, errno, NULL);
    KilnValue ready = kiln_list(vm, 0, NULL);
    for (int i = 0; i < count; i++)
        kiln_select_note(vm, ready, events[i].data.fd, events[i].events);
    return ready;
}

// clang-format off
KILN_TYPE(kiln_select_epoll_type, "select.epoll", Epoll, .sealed = true,
    .make_new = KILN_NATIVE(epoll_new, KILN_INT_OR("sizehint", -1), KILN_INT_OR("flags", 0)),
    .finalize = close_epoll,
    .members = KILN_MEMBERS(
        KILN_METHOD("register", epoll_register, KILN_ANY("fd"), KILN_INT_OR("eventmask", EPOLLIN | EPOLLPRI | EPOLLOUT)),
        KILN_METHOD("modify", epoll_modify, KILN_ANY("fd"), KILN_INT("eventmask")),
        KILN_METHOD("unregister", epoll_unregister, KILN_ANY("fd")),
        KILN_METHOD("poll", epoll_poll, KILN_OPTIONAL("timeout"), KILN_INT_OR("maxevents", -1)),
        KILN_METHOD("fileno", epoll_fileno),
        KILN_METHOD("close", epoll_close),
        KILN_METHOD("__enter__", epoll_enter),
        KILN_METHOD("__exit__", epoll_close, KILN_REST("error")),
        KILN_PROPERTY("closed", epoll_closed, NULL)));
// clang-format on
#endif
