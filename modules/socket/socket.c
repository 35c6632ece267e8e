// The system calls of a socket. None of them waits: socket.py does that, so that tasks can run.
#include "addresses.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

typedef struct Socket {
    KilnObject base;
    int number_after; // its descriptor plus one, so that a zeroed socket is a closed one
    int family;
} Socket;

static int descriptor_of(const void *object) {
    return ((const Socket *)object)->number_after - 1;
}

static int64_t check(KilnVm *vm, int64_t result) {
    if (result < 0)
        kiln_raise_errno(vm, errno, NULL);
    return result;
}

static KilnValue done(KilnVm *vm, int result) {
    check(vm, result);
    return KILN_NONE;
}

static void close_socket(void *object) {
    if (descriptor_of(object) >= 0)
        close(descriptor_of(object));
    ((Socket *)object)->number_after = 0;
}

static KilnValue socket_init(KilnVm *vm, void *object, const KilnArg *args) {
    Socket *self = object;
    int number = (int)args[3].as_int, family = (int)args[0].as_int;
    for (int tries = 0; number < 0 && tries < 2; tries++) {
        number = socket(family, (int)args[1].as_int, (int)args[2].as_int);
        if (number < 0 && errno == EMFILE && !tries)
            kiln_collect(vm);
    }
    self->number_after = (int)check(vm, number) + 1;
    self->family = family;
    check(vm, fcntl(number, F_SETFD, FD_CLOEXEC));
    check(vm, fcntl(number, F_SETFL, O_NONBLOCK));
    return object;
}

static KilnValue socket_close(KilnVm *vm, void *object, const KilnArg *args) {
    close_socket(object);
    return KILN_NONE;
}

static KilnValue socket_fileno(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_int(vm, descriptor_of(object));
}

static KilnValue socket_detach(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue number = socket_fileno(vm, object, args);
    ((Socket *)object)->number_after = 0;
    return number;
}

#define TAKES_ADDRESS(call)                                                                      \
    static KilnValue socket_##call(KilnVm *vm, void *object, const KilnArg *args) {              \
        Address address = kiln_socket_to_address(vm, ((Socket *)object)->family, args[0].value); \
        return done(vm, call(descriptor_of(object), &address.any, address.size));                \
    }
TAKES_ADDRESS(bind)
TAKES_ADDRESS(connect)

#define GIVES_ADDRESS(call)                                                         \
    static KilnValue socket_##call(KilnVm *vm, void *object, const KilnArg *args) { \
        Address address = {.size = sizeof address.storage};                         \
        check(vm, call(descriptor_of(object), &address.any, &address.size));        \
        return kiln_socket_address(vm, &address);                                   \
    }
GIVES_ADDRESS(getsockname)
GIVES_ADDRESS(getpeername)

static KilnValue socket_listen(KilnVm *vm, void *object, const KilnArg *args) {
    return done(vm, listen(descriptor_of(object), (int)args[0].as_int));
}

static KilnValue socket_shutdown(KilnVm *vm, void *object, const KilnArg *args) {
    return done(vm, shutdown(descriptor_of(object), (int)args[0].as_int));
}

static KilnValue with_address(KilnVm *vm, int64_t number, const Address *address) {
    return kiln_tuple(vm, 2, (KilnValue[]){kiln_int(vm, number), kiln_socket_address(vm, address)});
}

static KilnValue socket_accept(KilnVm *vm, void *object, const KilnArg *args) {
    Address address = {.size = sizeof address.storage};
    return with_address(vm, check(vm, accept(descriptor_of(object), &address.any, &address.size)),
                        &address);
}

static KilnValue socket_receive(KilnVm *vm, void *object, const KilnArg *args) {
    Address address = {.size = sizeof address.storage};
    KilnBuffer buffer = args[0].as_buffer;
    size_t size = args[1].as_int > 0 && (uint64_t)args[1].as_int < buffer.size
                      ? (size_t)args[1].as_int
                      : buffer.size;
    ssize_t count = recvfrom(descriptor_of(object), buffer.data, size, (int)args[2].as_int,
                             &address.any, &address.size);
    return with_address(vm, check(vm, count), &address);
}

static KilnValue socket_send(KilnVm *vm, void *object, const KilnArg *args) {
    Address address = {.size = 0};
    if (args[2].value)
        address = kiln_socket_to_address(vm, ((Socket *)object)->family, args[2].value);
    ssize_t count = sendto(descriptor_of(object), args[0].as_buffer.data, args[0].as_buffer.size,
                           (int)args[1].as_int | MSG_NOSIGNAL, address.size ? &address.any : NULL,
                           address.size);
    return kiln_int(vm, check(vm, count));
}

static KilnValue socket_getsockopt(KilnVm *vm, void *object, const KilnArg *args) {
    int value = 0;
    check(vm, getsockopt(descriptor_of(object), (int)args[0].as_int, (int)args[1].as_int, &value,
                         &(socklen_t){sizeof value}));
    return kiln_int(vm, value);
}

static KilnValue socket_setsockopt(KilnVm *vm, void *object, const KilnArg *args) {
    int number = kiln_has_buffer(args[2].value) ? 0 : (int)kiln_to_int(vm, args[2].value);
    KilnBuffer value = kiln_has_buffer(args[2].value) ? kiln_to_buffer(vm, args[2].value, false)
                                                      : (KilnBuffer){&number, sizeof number, false};
    return done(vm, setsockopt(descriptor_of(object), (int)args[0].as_int, (int)args[1].as_int,
                               value.data, (socklen_t)value.size));
}

static KilnValue make_pair(KilnVm *vm, void *state, const KilnArg *args) {
    int numbers[2];
    check(vm, socketpair((int)args[0].as_int, (int)args[1].as_int, (int)args[2].as_int, numbers));
    return kiln_tuple(vm, 2, (KilnValue[]){kiln_int(vm, numbers[0]), kiln_int(vm, numbers[1])});
}

static KilnValue host_name(KilnVm *vm, void *state, const KilnArg *args) {
    char name[256] = "";
    check(vm, gethostname(name, sizeof name - 1));
    return kiln_string(vm, name);
}

static KilnValue raise_errno(KilnVm *vm, void *state, const KilnArg *args) {
    kiln_raise_errno(vm, (int)args[0].as_int, NULL);
}

#define NAMED(name) KILN_CONSTANT(#name, name)
#define KIND KILN_INT("family"), KILN_INT("type"), KILN_INT("proto")

// clang-format off
static KILN_TYPE(socket_type, "socket._Socket", Socket,
    .make_new = KILN_NATIVE(socket_init, KIND, KILN_INT("fileno")),
    .finalize = close_socket,
    .members = KILN_MEMBERS(
        KILN_READONLY_FIELD("family", Socket, family),
        KILN_METHOD("close", socket_close),
        KILN_METHOD("fileno", socket_fileno),
        KILN_METHOD("detach", socket_detach),
        KILN_METHOD("bind", socket_bind, KILN_ANY("address")),
        KILN_METHOD("listen", socket_listen, KILN_INT_OR("backlog", 128)),
        KILN_METHOD("shutdown", socket_shutdown, KILN_INT("how")),
        KILN_METHOD("getsockname", socket_getsockname),
        KILN_METHOD("getpeername", socket_getpeername),
        KILN_METHOD("getsockopt", socket_getsockopt, KILN_INT("level"), KILN_INT("option")),
        KILN_METHOD("setsockopt", socket_setsockopt, KILN_INT("level"), KILN_INT("option"), KILN_ANY("value")),
        KILN_METHOD("_connect", socket_connect, KILN_ANY("address")),
        KILN_METHOD("_accept", socket_accept),
        KILN_METHOD("_receive", socket_receive, KILN_BUFFER("buffer"), KILN_INT("nbytes"), KILN_INT("flags")),
        KILN_METHOD("_send", socket_send, KILN_BYTES("data"), KILN_INT("flags"), KILN_OPTIONAL("address"))));

KILN_MODULE(socket, .members = KILN_MEMBERS(
    KILN_CLASS(socket_type),
    KILN_CLASS(kiln_socket_lookup_error),
    KILN_OBJECT("error", &kiln_os_error),
    KILN_OBJECT("timeout", &kiln_timeout_error),
    KILN_FUNCTION("getaddrinfo", kiln_socket_getaddrinfo, KILN_STRING_OR("host", NULL), KILN_ANY("port"),
                  KILN_INT_OR("family", 0), KILN_INT_OR("type", 0), KILN_INT_OR("proto", 0), KILN_INT_OR("flags", 0)),
    KILN_FUNCTION("inet_pton", kiln_socket_inet_pton, KILN_INT("family"), KILN_STRING("ip")),
    KILN_FUNCTION("inet_ntop", kiln_socket_inet_ntop, KILN_INT("family"), KILN_BYTES("packed")),
    KILN_FUNCTION("gethostname", host_name),
    KILN_FUNCTION("_pair", make_pair, KIND),
    KILN_FUNCTION("_raise", raise_errno, KILN_INT("errno")),
    NAMED(AF_UNSPEC), NAMED(AF_INET), NAMED(AF_INET6), NAMED(AF_UNIX), NAMED(SOCK_STREAM),
    NAMED(SOCK_DGRAM), NAMED(IPPROTO_IP), NAMED(IPPROTO_IPV6), NAMED(IPPROTO_TCP), NAMED(IPPROTO_UDP),
    NAMED(SOL_SOCKET), NAMED(SO_REUSEADDR), NAMED(SO_KEEPALIVE), NAMED(SO_BROADCAST), NAMED(SO_ERROR),
    NAMED(SO_RCVBUF), NAMED(SO_SNDBUF), NAMED(SO_LINGER), NAMED(TCP_NODELAY), NAMED(IPV6_V6ONLY),
    NAMED(IP_ADD_MEMBERSHIP), NAMED(SHUT_RD), NAMED(SHUT_WR), NAMED(SHUT_RDWR), NAMED(MSG_PEEK),
    NAMED(AI_PASSIVE), NAMED(AI_NUMERICHOST), NAMED(SOMAXCONN)));
// clang-format on
