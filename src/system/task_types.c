// Events and tasks as Python sees them: kiln.Event and kiln.Task.
#include "system/loop.h"

// ---- Event --------------------------------------------------------------------------------------

typedef struct Event {
    KilnObject base;
    KilnValue holder;
    KilnEvent *event;
    KilnEvent own; // of one that Python made
} Event;

KilnValue kiln_event_value(KilnVm *vm, KilnEvent *event, KilnValue holder) {
    Event *self = kn_instance_new(vm, &kiln_event_type, 0);
    self->holder = holder;
    self->event = event;
    return kiln_value(self);
}

static KilnEvent *event_of(void *object) {
    Event *self = object;
    return self->event ? self->event : &self->own;
}

KilnEvent *kiln_to_event(KilnVm *vm, KilnValue value) {
    return event_of(kiln_to_object(vm, value, &kiln_event_type));
}

static KilnValue event_new(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_value(object);
}

static KilnValue event_signal(KilnVm *vm, void *object, const KilnArg *args) {
    kiln_signal(event_of(object));
    return KILN_NONE;
}

static KilnValue event_take(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_bool(kiln_take_signal(event_of(object)));
}

static KilnValue event_pending(KilnVm *vm, void *object) {
    return kiln_unsigned(vm, kn_pending_signals(event_of(object)));
}

static KilnValue event_compare(KilnVm *vm, void *object, KilnOperator op, KilnValue other) {
    if ((op != KILN_EQUAL && op != KILN_NOT_EQUAL) || !kiln_is_instance(other, &kiln_event_type))
        return KILN_NOT_IMPLEMENTED;
    return kiln_ordered(op, event_of(object) != event_of((void *)other));
}

static intptr_t event_hash(KilnVm *vm, void *object) {
    return (intptr_t)((uintptr_t)event_of(object) / sizeof(void *));
}

// `await event` takes a signal. If there is none it yields the event, once, and whatever runs the
// coroutine resumes it after taking one on its behalf.
typedef struct Waiter {
    KilnObject base;
    Event *event;
} Waiter;

static KilnValue waiter_next(KilnVm *vm, void *object) {
    Waiter *self = object;
    Event *event = self->event;
    self->event = NULL;
    return !event || kiln_take_signal(event_of(event)) ? NULL : kn_hold(vm, kiln_value(event));
}

static KN_TYPE(waiter_type, "event_waiter", Waiter, 0, .kn_traced = 1, .sealed = true,
               .next = waiter_next);

static KilnValue event_await(KilnVm *vm, void *object, const KilnArg *args) {
    Waiter *waiter = kn_instance_new(vm, &waiter_type, 0);
    waiter->event = object;
    return kiln_value(waiter);
}

// clang-format off
KN_TYPE(kiln_event_type, "kiln.Event", Event, 0, .kn_traced = 1,
    .make_new = KILN_NATIVE(event_new),
    .compare = event_compare,
    .hash = event_hash,
    .members = KILN_MEMBERS(
        KILN_METHOD("signal", event_signal),
        KILN_METHOD("take", event_take),
        KILN_METHOD("__await__", event_await),
        KILN_PROPERTY("pending", event_pending, NULL)));
// clang-format on

// ---- Task ---------------------------------------------------------------------------------------

static const char *kind_of(const Task *task) {
    if (task->event)
        return task->run ? "event" : "thread";
    return task->run ? "periodic" : "real-time";
}

static void task_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const Task *self = object;
    kiln_write_format(out, "<%s task %R%s>", kind_of(self), self->name,
                      self->live ? "" : ", ended");
}

static KilnValue task_end(KilnVm *vm, void *object, const KilnArg *args) {
    kiln_end_task(vm, kiln_value(object));
    return KILN_NONE;
}

static KilnValue task_kind(KilnVm *vm, void *object) {
    return kiln_string(vm, kind_of(object));
}

static KilnValue task_period(KilnVm *vm, void *object) {
    const Task *self = object;
    return self->event ? KILN_NONE : kiln_float(vm, (double)self->period_ns / KILN_SECOND);
}

static KilnValue task_runs(KilnVm *vm, void *object) {
    return kiln_unsigned(vm, kn_as_task(object)->runs);
}

static KilnValue task_overruns(KilnVm *vm, void *object) {
    return kiln_unsigned(vm, kn_as_task(object)->overruns);
}

static KilnValue task_longest(KilnVm *vm, void *object) {
    return kiln_float(vm, (double)kn_as_task(object)->longest_us / 1e6);
}

// The loop reaches every task by the chain ALL, which the four values that are traced include.
// clang-format off
KN_TYPE(kiln_task_type, "kiln.Task", Task, TYPE_UNGUARDED, .kn_traced = 4, .sealed = true,
    .print = task_print,
    .members = KILN_MEMBERS(
        KILN_METHOD("end", task_end),
        KILN_TYPED("str", KILN_READONLY_FIELD("name", Task, name)),
        KILN_READONLY_FIELD("live", Task, live),
        KILN_PROPERTY("kind", task_kind, NULL),
        KILN_PROPERTY("period", task_period, NULL),
        KILN_PROPERTY("runs", task_runs, NULL),
        KILN_PROPERTY("overruns", task_overruns, NULL),
        KILN_PROPERTY("longest", task_longest, NULL)));
// clang-format on
