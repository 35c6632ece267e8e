// The objects whose death matters, in a weak list of addresses with these flags in their low bits.
// An object has one entry if its C type has a finalizer, and another if Python is to be told.
#include "heap/chunk.h"

#include <string.h>

enum { FOR_PYTHON = 1, DEAD = 2 };

static uintptr_t *entries(Heap *heap) {
    return (uintptr_t *)heap->watched->items;
}

static KilnObject *object_of(uintptr_t entry) {
    return (KilnObject *)(entry & ~(uintptr_t)(FOR_PYTHON | DEAD));
}

static void watch(KilnVm *vm, uintptr_t entry) {
    Heap *heap = &vm->heap;
    if (!heap->watched || heap->watched_count == heap->watched->count) {
        Array *larger = kn_try_untraced_array(vm, 2 * heap->watched_count + 5);
        if (!larger)
            kn_raise_memory_error(vm);
        if (heap->watched)
            memcpy(larger->items, entries(heap), heap->watched_count * sizeof entry);
        heap->watched = larger;
    }
    entries(heap)[heap->watched_count++] = entry;
}

void kn_watch_finalizer(KilnVm *vm, void *object) {
    watch(vm, (uintptr_t)object);
}

void kn_watch_death(KilnVm *vm, void *object) {
    watch(vm, (uintptr_t)object | FOR_PYTHON);
}

void kiln_watch(KilnVm *vm, void *object) {
    kn_watch_death(vm, object);
}

_Static_assert(TYPE_ATTRIBUTES == 4, "KILN_TAKES_ATTRIBUTES has its value");

// Leaves a 0 behind. A collection closes such gaps, which may move a dead object to before
// `position`, but then it sets the alert again.
KilnValue kn_next_death(KilnVm *vm, size_t *position, bool all) {
    while (*position < vm->heap.watched_count) {
        uintptr_t *entry = &entries(&vm->heap)[(*position)++];
        if (*entry & (all ? FOR_PYTHON : DEAD)) {
            KilnValue object = kiln_value(object_of(*entry));
            *entry = 0;
            return kn_hold(vm, object);
        }
    }
    return NULL;
}

static void finalize(KilnObject *object) {
    for (const KilnType *type = kn_native_of(object); type; type = type->parent)
        if (type->finalize)
            type->finalize(object);
}

static void revive_for_python(KilnVm *vm) {
    Heap *heap = &vm->heap;
    for (size_t i = 0; i < heap->watched_count; i++) {
        uintptr_t *entry = &entries(heap)[i];
        if (!(*entry & FOR_PYTHON) || kn_has_flag(object_of(*entry), KN_MARKED))
            continue;
        *entry = kn_needs_mourning(object_of(*entry)) ? *entry | DEAD : 0;
        if (*entry) {
            kiln_mark(vm, kiln_value(object_of(*entry)));
            kn_alert(vm, ALERT_DEATHS);
        }
    }
    kn_mark_pending(vm);
}

void kn_settle_watched(KilnVm *vm) {
    Heap *heap = &vm->heap;
    kn_clear_weak_targets(vm);
    revive_for_python(vm);
    kn_forget_unmarked_weaks(vm);
    size_t kept = 0;
    for (size_t i = 0; i < heap->watched_count; i++) {
        uintptr_t entry = entries(heap)[i];
        if (entry && kn_has_flag(object_of(entry), KN_MARKED))
            entries(heap)[kept++] = entry;
        else if (entry)
            finalize(object_of(entry));
    }
    heap->watched_count = kept;
}

void kn_finalize_all(KilnVm *vm) {
    Heap *heap = &vm->heap;
    while (heap->watched_count) {
        uintptr_t entry = entries(heap)[--heap->watched_count];
        if (entry && !(entry & FOR_PYTHON))
            finalize(object_of(entry));
    }
}
