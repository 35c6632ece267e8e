// Weak references. One is cleared before its target's finalizer can revive it.
#include "heap/chunk.h"

typedef struct Weak {
    KilnObject base;
    KilnValue on_death;
    struct Weak *next_cleared;
    KilnValue target;     // the collector traces neither this
    struct Weak *earlier; // nor this
} Weak;

KN_TYPE(kn_weak_type, "weak", Weak, 0, .kn_traced = 2, .sealed = true, .barriers = true);

KilnValue kiln_weak(KilnVm *vm, KilnValue target, KilnValue on_death) {
    Weak *weak = kn_allocate(vm, &kn_weak_type, sizeof *weak);
    weak->on_death = on_death;
    weak->target = target;
    if (kn_is_object(target) && !kn_is_static(target)) {
        weak->earlier = vm->heap.weaks;
        vm->heap.weaks = weak;
        if (vm->heap.settling.stage) {
            kiln_mark(vm, target);
            kiln_mark(vm, kiln_value(weak));
        }
    }
    return kiln_value(weak);
}

// The references to all that has died are cleared at one moment, as far as the program can tell.
KilnValue kn_weak_target(KilnVm *vm, const Weak *weak) {
    KilnValue target = weak->target;
    bool has_died = vm->heap.settling.stage == STAGE_CLEAR && target && kn_is_object(target) &&
                    !kn_has_flag(target, KN_MARKED);
    return has_died ? NULL : kn_hold(vm, target);
}

bool kn_clear_next_weak(KilnVm *vm, Cursor *at) {
    Settling *settling = &vm->heap.settling;
    Weak **link = at->link ? at->link : &vm->heap.weaks, *weak = *link;
    if (!weak)
        return false;
    KN_ASSERT(weak->target && !kn_is_static(weak->target));
    if (kn_has_flag(weak->target, KN_MARKED)) {
        at->link = &weak->earlier;
        return true;
    }
    *link = weak->earlier;
    weak->target = NULL;
    if (weak->on_death && kn_has_flag(weak, KN_MARKED)) {
        link = settling->last_cleared ? &settling->last_cleared->next_cleared : &vm->roots.cleared;
        weak->next_cleared = *link;
        *link = settling->last_cleared = weak;
    }
    return true;
}

bool kn_prune_next_weak(KilnVm *vm, Cursor *at) {
    Weak **link = at->link ? at->link : &vm->heap.weaks, *weak = *link;
    if (weak && kn_has_flag(weak, KN_MARKED))
        at->link = &weak->earlier;
    else if (weak)
        *link = weak->earlier;
    return weak != NULL;
}

KilnValue kn_next_weak_callback(KilnVm *vm) {
    Weak *weak = vm->roots.cleared;
    if (!weak)
        return NULL;
    KN_ASSERT(!weak->target && weak->on_death);
    KilnValue on_death = weak->on_death;
    vm->roots.cleared = weak->next_cleared;
    weak->on_death = NULL;
    weak->next_cleared = NULL;
    return kn_hold(vm, on_death);
}
