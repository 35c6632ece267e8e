// select where there are no descriptors: waiting is all that is left of select.c.
#include <kiln/task.h>

#include <errno.h>

static KilnValue wait_for(KilnVm *vm, void *state, const KilnArg *args) {
    if (kiln_length(vm, args[0].value))
        kiln_raise_errno(vm, EBADF, NULL);
    double seconds = args[1].as_float;
    kiln_wait_until(vm, seconds >= 0 && seconds < 1e9 ? kiln_now(vm) + (uint64_t)(seconds * 1e9)
                                                      : KILN_NEVER);
    return kiln_list(vm, 0, NULL);
}

KILN_MODULE(select,
            .members = KILN_MEMBERS(KILN_FUNCTION("_wait", wait_for, KILN_ANY("watched"),
                                                  KILN_FLOAT("seconds"), KILN_ANY("news"))));
