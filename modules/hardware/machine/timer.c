// machine.Timer: a periodic task, under the name that MicroPython's users know. Any id will do,
// since the timers are in software. One that is not negative always names the same timer.
#include "machine_module.h"

enum { ONE_SHOT, PERIODIC };

typedef struct Timer {
    KilnObject base;
    KilnValue callback, task, next;
    int64_t id;
} Timer;

static void ring(KilnVm *vm, void *data) {
    KilnValue timer = data;
    kiln_call(vm, kiln_hold(vm, ((const Timer *)data)->callback), 1, &timer);
}

// The timer that has the task. A subclass's instance is another object that works the same one.
static Timer *timer_behind(KilnVm *vm, Timer *self) {
    if (self->id < 0)
        return self;
    Machine *machine = kiln_state(vm, &kiln_module_machine);
    Timer *timer = (Timer *)machine->timers;
    while (timer && timer->id != self->id)
        timer = (Timer *)timer->next;
    if (!timer) {
        timer = kiln_new(vm, &machine_timer_type);
        timer->id = self->id;
        timer->next = machine->timers;
        machine->timers = kiln_value(timer);
    }
    return timer;
}

static KilnValue timer_deinit(KilnVm *vm, void *object, const KilnArg *args) {
    Timer *self = object, *timer = timer_behind(vm, self);
    if (timer->task)
        kiln_end_task(vm, timer->task);
    timer->task = timer->callback = self->callback = NULL;
    return KILN_NONE;
}

enum { MODE, FREQ, PERIOD, CALLBACK, HARD };

static uint64_t period_of(KilnVm *vm, const KilnArg *args) {
    double hertz = is_given(args[FREQ].value) ? kiln_to_float(vm, args[FREQ].value) : -1;
    double period_ns = hertz != -1 ? KILN_SECOND / hertz : args[PERIOD].as_float * KILN_MS;
    if (!(period_ns >= (args[MODE].as_int == PERIODIC) && period_ns < (double)INT64_MAX))
        kiln_raise(vm, &kiln_value_error, "a timer needs a positive period, in ms, or freq, in Hz");
    return (uint64_t)(period_ns + 0.5);
}

static KilnValue timer_init(KilnVm *vm, void *object, const KilnArg *args) {
    Timer *self = object;
    KilnValue callback = args[CALLBACK].value;
    if (args[MODE].as_int != ONE_SHOT && args[MODE].as_int != PERIODIC)
        kiln_raise(vm, &kiln_value_error, "invalid mode %R: use Timer.ONE_SHOT or Timer.PERIODIC",
                   args[MODE].value);
    if (is_given(callback) && !kiln_is_callable(vm, callback))
        kiln_raise(vm, &kiln_type_error, "the callback must be callable or None, not %T", callback);
    KilnTask task = {.name = "Timer",
                     .period_ns = period_of(vm, args),
                     .once = args[MODE].as_int == ONE_SHOT,
                     .urgent = args[HARD].as_bool,
                     .run = ring,
                     .data = self,
                     .keep = object};
    timer_deinit(vm, self, NULL);
    if (is_given(callback)) {
        self->callback = callback;
        Timer *timer = timer_behind(vm, self);
        timer->task = kiln_start_task(vm, &task);
    }
    return KILN_NONE;
}

static KilnValue timer_new(KilnVm *vm, void *object, const KilnArg *args) {
    ((Timer *)object)->id = args[0].as_int;
    if (kiln_type_of(kiln_value(object)) == &machine_timer_type)
        object = timer_behind(vm, object);
    args++;
    if (args[MODE].value || args[FREQ].value || args[PERIOD].value || args[CALLBACK].value)
        timer_init(vm, object, args);
    return object;
}

static void timer_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    kiln_write_format(out, "Timer(%lld)", (long long)((const Timer *)object)->id);
}

#define SETTINGS                                                                   \
    KILN_KEYWORDS, KILN_INT_OR("mode", PERIODIC), KILN_OPTIONAL("freq"),           \
        KILN_FLOAT_OR("period", -1),                                               \
        KILN_TYPED("Callable[[Timer], object] | None", KILN_OPTIONAL("callback")), \
        KILN_BOOL_OR("hard", false)

// clang-format off
KILN_TYPE(machine_timer_type, "machine.Timer", Timer,
    .make_new = KILN_NATIVE(timer_new, KILN_INT_OR("id", -1), SETTINGS),
    .print = timer_print,
    .members = KILN_MEMBERS(
        KILN_METHOD("init", timer_init, SETTINGS),
        KILN_METHOD("deinit", timer_deinit),
        KILN_CONSTANT("ONE_SHOT", ONE_SHOT),
        KILN_CONSTANT("PERIODIC", PERIODIC),
        KILN_HIDDEN_FIELD(Timer, callback),
        KILN_HIDDEN_FIELD(Timer, task),
        KILN_HIDDEN_FIELD(Timer, next)));
// clang-format on
