// How the functions of kiln.h serve both the host and native functions: see "Errors" there.
#ifndef KILN_GUARD_H
#define KILN_GUARD_H

#include "object/exception.h"
#include "object/member.h"
#include "system/system.h"

// Nothing but `vm`, which never changes, is read after the jump.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// The body of a function that returns `expression`. When the host is the caller there is nothing to
// unwind to, so it catches an error itself, and returns zero.
#define GUARDED(Type, expression)     \
    KN_DEBUG(kn_debug_caller(vm));    \
    if (vm->catcher)                  \
        return expression;            \
    Catcher catcher;                  \
    kn_catcher_push(vm, &catcher);    \
    if (KN_SET_JUMP(catcher.jump)) {  \
        kn_catcher_pop(vm, &catcher); \
        return (Type)0;               \
    }                                 \
    Type guarded = expression;        \
    kn_catcher_pop(vm, &catcher);     \
    return guarded

// A value from the caller, which is NULL if the call that was to make it failed.
static inline KilnValue kn_given(KilnVm *vm, KilnValue value) {
    KN_DEBUG(kn_debug_caller(vm));
    if (KN_UNLIKELY(!value) && !vm->roots.error)
        kiln_raise(vm, &kn_system_error, "NULL was passed where a value is needed");
    return kn_checked_result(vm, value);
}

static inline const KilnValue *kn_all_given(KilnVm *vm, size_t count, const KilnValue *values) {
    for (size_t i = 0; i < count; i++)
        kn_given(vm, values[i]);
    return values;
}

#endif
