// Weak references. One lets go of its target before the target's finalizer can revive it.
#include "heap/chunk.h"

typedef struct Weak {
    KilnObject base;
    KilnValue on_death;
    struct Weak *next_bereaved;
    KilnValue target;     // the collector traces neither this
    struct Weak *earlier; // nor this
} Weak;

static KN_TYPE(weak_type, "weak", Weak, 0, .kn_traced = 2, .sealed = true, .barriers = true);

KilnValue kiln_weak(KilnVm *vm, KilnValue target, KilnValue on_death) {
    Weak *weak = kn_allocate(vm, &weak_type, sizeof *weak);
    weak->on_death = on_death;
    weak->target = target;
    if (kn_is_object(target) && !kn_is_static(target)) {
        weak->earlier = vm->heap.weaks;
        vm->heap.weaks = weak;
    }
    return kiln_value(weak);
}

KilnValue kiln_weak_target(KilnVm *vm, KilnValue weak) {
    return kn_hold(vm, ((const Weak *)kiln_to_object(vm, weak, &weak_type))->target);
}

void kn_clear_weak_targets(KilnVm *vm) {
    Weak **last = &vm->roots.bereaved;
    while (*last)
        last = &(*last)->next_bereaved;
    for (Weak **link = &vm->heap.weaks, *weak; (weak = *link);) {
        if (kn_has_flag(weak->target, KN_MARKED)) {
            link = &weak->earlier;
            continue;
        }
        *link = weak->earlier;
        weak->target = NULL;
        if (weak->on_death && kn_has_flag(weak, KN_MARKED)) {
            *last = weak;
            last = &weak->next_bereaved;
            kn_alert(vm, ALERT_DEATHS);
        }
    }
}

void kn_forget_unmarked_weaks(KilnVm *vm) {
    for (Weak **link = &vm->heap.weaks; *link;) {
        if (kn_has_flag(*link, KN_MARKED))
            link = &(*link)->earlier;
        else
            *link = (*link)->earlier;
    }
}

KilnValue kn_next_bereavement(KilnVm *vm) {
    Weak *weak = vm->roots.bereaved;
    if (!weak)
        return NULL;
    KilnValue on_death = weak->on_death;
    vm->roots.bereaved = weak->next_bereaved;
    weak->on_death = NULL;
    weak->next_bereaved = NULL;
    return kn_hold(vm, on_death);
}
