// Timestamps for main.py: a thread that signals an event, and a real-time task that notes when it
// runs.
#include <kiln/task.h>

#include <stdatomic.h>

enum { MOST_TICKS = 4000 };

typedef struct Probe {
    KilnVm *vm;
    KilnEvent event;
    _Atomic uint64_t signalled_ns; // 0 once the callback has seen it
    uint64_t ticks_ns[MOST_TICKS];
    atomic_size_t tick_count;
} Probe;

static void signal_now_and_then(KilnThread *self, void *data) {
    Probe *probe = data;
    while (kiln_thread_sleep(self, 500 * KILN_US)) {
        if (!probe->signalled_ns) {
            probe->signalled_ns = kiln_now(probe->vm);
            kiln_signal(&probe->event);
        }
    }
}

static KilnValue start_signals(KilnVm *vm, void *state, const KilnArg *args) {
    Probe *probe = state;
    probe->vm = vm;
    kiln_start_task(vm,
                    &(KilnTask){.name = "signals", .thread = signal_now_and_then, .data = probe});
    return kiln_event_value(vm, &probe->event, NULL);
}

static KilnValue since_signal(KilnVm *vm, void *state, const KilnArg *args) {
    uint64_t now = kiln_now(vm);
    return kiln_unsigned(vm, now - atomic_exchange(&((Probe *)state)->signalled_ns, 0));
}

static void tick(void *data) {
    Probe *probe = data;
    if (probe->tick_count < MOST_TICKS)
        probe->ticks_ns[probe->tick_count++] = kiln_now(probe->vm);
}

static KilnValue start_ticks(KilnVm *vm, void *state, const KilnArg *args) {
    ((Probe *)state)->vm = vm;
    ((Probe *)state)->tick_count = 0;
    return kiln_start_task(
        vm, &(KilnTask){.name = "tick", .period_ns = KILN_MS, .real_time = tick, .data = state});
}

static KilnValue ticks(KilnVm *vm, void *state, const KilnArg *args) {
    const Probe *probe = state;
    KilnValue times = kiln_list(vm, 0, NULL);
    for (size_t i = 0; i < probe->tick_count; i++)
        kiln_append(vm, times, kiln_unsigned(vm, probe->ticks_ns[i]));
    return times;
}

KILN_MODULE(probe, .state_size = sizeof(Probe),
            .members = KILN_MEMBERS(KILN_FUNCTION("start_signals", start_signals),
                                    KILN_FUNCTION("since_signal", since_signal),
                                    KILN_FUNCTION("start_ticks", start_ticks),
                                    KILN_FUNCTION("ticks", ticks)));
