// The C half of `greeter`.
#include <kiln/module.h>

typedef struct Counter {
    KilnObject base;
    int64_t total;
} Counter;

static KilnValue counter_new(KilnVm *vm, void *object, const KilnArg *args) {
    Counter *self = object;
    self->total = args[0].as_int;
    return kiln_value(self);
}

static KilnValue counter_add(KilnVm *vm, void *object, const KilnArg *args) {
    Counter *self = object;
    int64_t total;
    if (__builtin_add_overflow(self->total, args[0].as_int, &total))
        kiln_raise(vm, &kiln_overflow_error, "the counter is full");
    self->total = total;
    return kiln_int(vm, total);
}

// clang-format off
static KILN_TYPE(counter_type, "greeter.Counter", Counter,
    .make_new = KILN_NATIVE(counter_new, KILN_INT_OR("start", 0)),
    .members = KILN_MEMBERS(
        KILN_METHOD("add", counter_add, KILN_INT_OR("step", 1)),
        KILN_FIELD("total", Counter, total)));

KILN_MODULE(greeter, .members = KILN_MEMBERS(KILN_CLASS(counter_type)));
