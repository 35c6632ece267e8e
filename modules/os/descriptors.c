// The functions of os that work on file descriptors.
#include "os_module.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

static int descriptor_of(const KilnArg *arg) {
    return arg->as_int < 0 || arg->as_int > INT_MAX ? -1 : (int)arg->as_int;
}

// Whether a call is to be made again. A signal's exception, or any other error, is raised.
static bool was_interrupted(KilnVm *vm, ssize_t result) {
    if (result < 0 && errno != EINTR)
        kiln_raise_errno(vm, errno, NULL);
    if (result < 0)
        kiln_safe_point(vm);
    return result < 0;
}

KilnValue kiln_os_open(KilnVm *vm, void *state, const KilnArg *args) {
    const char *path = kiln_names_for_system(vm, args[0].value).data;
    int descriptor = open(path, (int)args[1].as_int | OPEN_FLAGS, (mode_t)args[2].as_int);
    if (descriptor < 0)
        kiln_raise_errno(vm, errno, args[0].value);
    return kiln_int(vm, descriptor);
}

KilnValue kiln_os_close(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_os_check(vm, close(descriptor_of(&args[0])), NULL);
}

KilnValue kiln_os_read(KilnVm *vm, void *state, const KilnArg *args) {
    if (args[1].as_int < 0 || args[1].as_int > INT_MAX)
        kiln_raise_errno(vm, EINVAL, NULL);
    size_t size = (size_t)args[1].as_int;
    char *space = kiln_memory(vm, size);
    ssize_t count;
    do
        count = read(descriptor_of(&args[0]), space, size);
    while (was_interrupted(vm, count));
    return kiln_bytes(vm, space, (size_t)count);
}

KilnValue kiln_os_write(KilnVm *vm, void *state, const KilnArg *args) {
    ssize_t count;
    do
        count = write(descriptor_of(&args[0]), args[1].as_buffer.data, args[1].as_buffer.size);
    while (was_interrupted(vm, count));
    return kiln_int(vm, count);
}
