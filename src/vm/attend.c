// What waits for a safe point, and what the VM does for the collector.
#include "object/cache.h"
#include "object/exception.h"
#include "object/str.h"
#include "vm/generator.h"

#include <kiln/task.h>

KILN_EXCEPTION(kiln_terminated, "Terminated", kiln_system_exit);

bool kn_needs_mourning(const void *object) {
    return !kn_is_generator_of_any_kind(object) || kn_has_unfinished_business(object);
}

static void tell_of_death(KilnVm *vm, void *object) {
    if (!kn_is_generator_of_any_kind(object))
        kn_call_special(vm, object, SYM(__del__), 0, NULL);
    else if (kn_has_unfinished_business(object))
        kn_abandon_generator(vm, object);
}

static void call_back(KilnVm *vm, void *callback) {
    kn_call(vm, callback, 0, NULL);
}

static void mourn_each(KilnVm *vm, void *all) {
    size_t mark = kn_arena_mark(vm), position = 0;
    for (KilnValue callback; (callback = kn_next_bereavement(vm)); kn_arena_reset(vm, mark))
        if (kiln_protect(vm, call_back, (void *)callback) != KILN_OK)
            kn_report_ignored(vm, callback);
    for (KilnValue object; (object = kn_next_death(vm, &position, *(bool *)all));
         kn_arena_reset(vm, mark))
        if (kiln_protect(vm, tell_of_death, (void *)object) != KILN_OK)
            kn_report_ignored(vm, object);
}

// It is one call as far as a budget goes, however many more deaths it causes.
static void mourn_to_the_end(KilnVm *vm, void *all) {
    while (!kn_is_aborting(vm) && (*(bool *)all || kn_take_alert(vm, ALERT_DEATHS))) {
        kiln_protect(vm, mourn_each, all);
        *(bool *)all = false;
    }
}

void kn_mourn(KilnVm *vm, bool all) {
    if (vm->mourning || !(all || (vm->alerts & ALERT_DEATHS)))
        return;
    vm->mourning = true;
    kiln_protect(vm, mourn_to_the_end, &all);
    vm->roots.error = NULL;
    vm->mourning = false;
}

// A VM that is asked to collect again and again gives that a third of its time at most, once it
// has used up the credit that a quiet spell earns.
static void hurry_collector(KilnVm *vm) {
    enum { CREDIT_NS = 30000000 };
    uint64_t began = kiln_now(vm);
    if (began < vm->hurry_after_ns)
        return;
    if (!kn_hurry_collector(vm))
        kn_take_alert(vm, ALERT_COLLECT);
    if (began - vm->hurry_after_ns > CREDIT_NS)
        vm->hurry_after_ns = began - CREDIT_NS;
    vm->hurry_after_ns += 3 * (kiln_now(vm) - began);
}

void kiln_collect_soon(KilnVm *vm) {
    kn_clear_dead_registers(vm);
    vm->heap.wanted = true;
    kn_wake(vm, ALERT_COLLECT);
}

void kn_attend(KilnVm *vm) {
    kn_spend(vm, 1);
    if (kn_take_alert(vm, ALERT_INTERRUPT))
        kiln_raise_value(vm, kiln_value(&kiln_keyboard_interrupt));
    kn_attend_to_termination(vm, false);
    if (kn_take_alert(vm, ALERT_SAMPLE))
        vm->sampler(vm);
    if (atomic_load_explicit(&vm->alerts, memory_order_relaxed) & ALERT_COLLECT)
        hurry_collector(vm);
    kn_mourn(vm, false);
    kn_attend_to_tasks(vm);
}

void kiln_safe_point(KilnVm *vm) {
    kn_safe_point(vm);
}

void kiln_interrupt(KilnVm *vm) {
    kn_wake(vm, ALERT_INTERRUPT);
}

void kn_collect_now(KilnVm *vm) {
    kn_clear_dead_registers(vm);
    kn_collect(vm, true);
    if (atomic_load_explicit(&vm->alerts, memory_order_relaxed) & ALERT_DEATHS) {
        kn_mourn(vm, false);
        kn_clear_dead_registers(vm);
        kn_collect(vm, true);
    }
}

void kn_drop_spares(KilnVm *vm) {
    kn_cache_drop(vm);
}

void kn_forget_unmarked(KilnVm *vm) {
    kn_cache_clear(vm);
    kn_forget_unmarked_symbols(vm);
    kn_forget_unmarked_classes(vm);
    vm->cursor_str = NULL;
    vm->milestones = NULL;
}
