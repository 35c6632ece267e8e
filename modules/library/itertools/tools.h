// What the files of itertools share.
#ifndef KILN_ITERTOOLS_TOOLS_H
#define KILN_ITERTOOLS_TOOLS_H

#include <kiln/module.h>

// Most of the iterators are this one struct. Each says what it keeps where.
typedef struct {
    KilnObject base;
    KilnValue source, function, value, extra;
    int64_t position, limit, step;
} Tool;

// Traces a Tool's values.
void itertools_trace(KilnVm *vm, void *object);

// TOOL_TYPE(name, entries...) defines itertools_NAME_type, given NAME_next(). The constructor is
// `__new__`, so that a subclass need not call `__init__`.
#define TOOL_TYPE(name, ...)                                                          \
    KILN_TYPE(itertools_##name##_type, "itertools." #name, Tool, .next = name##_next, \
              .trace = itertools_trace, .barriers = true, __VA_ARGS__)
// One that ends when its sources do.
#define ADAPTER_TYPE(name, ...) TOOL_TYPE(name, .atomic = true, __VA_ARGS__)
#define NEW(...) KILN_METHOD("__new__", __VA_ARGS__)

// Stores a value in a field of an object that may have been seen already, and returns it.
static inline KilnValue itertools_store(KilnVm *vm, KilnValue *field, KilnValue value) {
    kiln_barrier(vm, value);
    return *field = value;
}

// A Tool of this class that draws on `iterable`, which may be NULL.
Tool *itertools_new(KilnVm *vm, const KilnType *type, KilnValue iterable);
// The next item of `source`, or NULL.
KilnValue itertools_pull(KilnVm *vm, const Tool *self);
// A tuple of a list's items.
KilnValue itertools_tuple(KilnVm *vm, KilnValue list);

static inline KilnValue unless_none(KilnValue value) {
    return value == KILN_NONE ? NULL : value;
}

extern const KilnType itertools_product_type, itertools_permutations_type,
    itertools_combinations_type, itertools_combinations_with_replacement_type,
    itertools_groupby_type, itertools_tee_type;

KilnValue itertools_tee(KilnVm *vm, void *state, const KilnArg *args);

#endif
