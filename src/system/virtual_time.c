// Virtual time: a clock that only the VM's own thread moves, so that a run repeats exactly.
#include "system/loop.h"

enum { FREE_SAFE_POINTS = 1000 };

typedef struct VirtualTime {
    KilnObject base;
    _Alignas(8) _Atomic uint64_t now_ns;
    unsigned safe_points; // since the last sleep
} VirtualTime;

static KN_TYPE(virtual_time_type, "virtual time", VirtualTime, 0, .sealed = true, .barriers = true);

static uint64_t now(KilnVm *vm) {
    return vm->roots.virtual_time->now_ns;
}

static Task *soonest_in_real_time(const Loop *loop) {
    Task *soonest = loop ? loop->first[REAL_TIME] : NULL;
    for (Task *task = soonest; task; task = kn_task_after(task, REAL_TIME))
        soonest = task->deadline_ns < soonest->deadline_ns ? task : soonest;
    return soonest;
}

// It stops at a real-time run, since that may signal something that should be handled then.
static void advance(KilnVm *vm, uint64_t deadline_ns) {
    Loop *loop = vm->roots.loop;
    Task *task = soonest_in_real_time(loop);
    bool rings = task && task->deadline_ns <= deadline_ns;
    deadline_ns = rings ? task->deadline_ns : deadline_ns;
    if (deadline_ns > now(vm))
        vm->roots.virtual_time->now_ns = deadline_ns;
    for (; task && task->deadline_ns <= now(vm); task = soonest_in_real_time(loop))
        task->alarm.ring(&task->alarm);
    if (loop)
        kn_arm(loop);
}

static void skip_to(KilnVm *vm, uint64_t deadline_ns) {
    if (deadline_ns > now(vm))
        vm->roots.virtual_time->safe_points = 0;
    advance(vm, deadline_ns);
}

static void count_safe_point(KilnVm *vm) {
    VirtualTime *time = vm->roots.virtual_time;
    if (time->safe_points < FREE_SAFE_POINTS)
        time->safe_points++;
    else
        advance(vm, now(vm) + KILN_US);
}

void kiln_use_virtual_time(KilnVm *vm) {
    static const Clock clock = {now, skip_to, count_safe_point};
    if (kn_virtual_clock(vm))
        return;
    vm->roots.virtual_time = kn_instance_new(vm, &virtual_time_type, 0);
    Loop *loop = vm->roots.loop;
    if (loop && loop->has_alarm) {
        kiln_port_alarm_close(&loop->alarm);
        loop->has_alarm = false;
    }
    for (Task *task = loop ? loop->first[ALL] : NULL; task; task = kn_task_after(task, ALL)) {
        if (task->chain == REAL_TIME)
            kiln_port_alarm_close(&task->alarm);
        task->deadline_ns = task->period_ns;
    }
    if (loop)
        kn_sort_timed(loop);
    atomic_store_explicit(&vm->clock, &clock, memory_order_release);
    kn_alert(vm, ALERT_VIRTUAL_TIME | ALERT_TASKS);
}
