// How the functions of kiln.h serve both the host and native functions: see "Errors" there.
#ifndef KILN_GUARD_H
#define KILN_GUARD_H

#include "object/exception.h"
#include "object/member.h"
#include "system/system.h"

#include <string.h>

// Nothing but `vm`, which never changes, is read after the jump.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// ---- errors.c and host.c ------------------------------------------------------------------------

// These two end a call from the host, and pop its catcher. `with_null` is whether it leaves the
// host with a NULL that may be handed on.
void kn_fail_to_host(KilnVm *vm, bool with_null);
// Lets go of all that the call has put in the arena but `result`, which may be NULL.
void kn_return_to_host(KilnVm *vm, KilnValue result);

// Raises the error behind the first of so many NULLs, which were handed to one function.
KN_NORETURN void kn_refuse_nulls(KilnVm *vm, size_t count);

// The body of a function that returns `expression`. When the host is the caller there is nothing to
// unwind to, so it catches an error itself, and returns zero.
#define GUARDED(Type, expression)                                                      \
    KN_DEBUG(kn_debug_caller(vm));                                                     \
    Catcher catcher;                                                                   \
    if (!vm->catcher) {                                                                \
        kn_catcher_push(vm, &catcher);                                                 \
        if (KN_SET_JUMP(catcher.jump)) {                                               \
            kn_fail_to_host(vm, _Generic((Type)0, KilnValue : true, default : false)); \
            return (Type)0;                                                            \
        }                                                                              \
    }                                                                                  \
    Type guarded = expression;                                                         \
    if (vm->catcher == &catcher)                                                       \
        kn_return_to_host(vm, _Generic(guarded, KilnValue : guarded, default : NULL)); \
    return guarded

// What a caller hands over is NULL if the call that was to make it failed.
static inline void kn_require(KilnVm *vm, size_t nulls) {
    if (KN_UNLIKELY(nulls))
        kn_refuse_nulls(vm, nulls);
}

static inline KilnValue kn_given(KilnVm *vm, KilnValue value) {
    KN_DEBUG(kn_debug_caller(vm));
    kn_require(vm, !value);
    KN_DEBUG(kn_debug_value(vm, value));
    return value;
}

static inline size_t kn_count_nulls(size_t count, const KilnValue *values) {
    size_t nulls = 0;
    for (size_t i = 0; i < count; i++)
        nulls += !values[i];
    return nulls;
}

static inline const KilnValue *kn_all_given(KilnVm *vm, size_t count, const KilnValue *values) {
    kn_require(vm, kn_count_nulls(count, values));
    for (size_t i = 0; KILN_OPTION_DEBUG && i < count; i++)
        kn_given(vm, values[i]);
    return values;
}

// NULL is also how C may spell no bytes at all, but not just after kiln_to_text() has failed.
static inline const char *kn_given_bytes(KilnVm *vm, const char *data, size_t size) {
    kn_require(vm, !data && (size || vm->lacks_text));
    return data ? data : "";
}

// The size of a C string, such that kn_given_bytes() refuses NULL.
static inline size_t kn_given_size(const char *string) {
    return string ? strlen(string) : 1;
}

const Str *kn_given_name(KilnVm *vm, const char *name);

#endif
