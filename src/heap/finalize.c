// Finalizers: the objects that have one, and the order in which they run.
//
// `watched` is a weak list of addresses. An object has one entry if its C type has a finalizer,
// which runs once nothing at all can reach it, and another if it has one in Python, such as
// `__del__`. That runs at a safe point, so the object and all that it holds must first be revived.
//
// An owner's runs before those of what it holds. All the dead that have one are first "condemned",
// which is to be gray but not marked. They are then marked depth first, and each goes on the stack
// `due` once all that it reaches is finished. So an owner lies above what it holds, and objects
// that are unrelated come off oldest first. Room on that stack is set aside when an object is made.
//
// In a full heap a deep search outgrows the ring, which forgets the earliest owners. They wait at
// the far end of the room, and go on the stack after all the rest. That is still the right order,
// unless an object so far down also has a second owner.
#include "heap/chunk.h"

#include <string.h>

enum { IN_PYTHON = 1, CONDEMNED = 2 }; // in the low bits of an entry

static uintptr_t *entries(Heap *heap) {
    return (uintptr_t *)heap->watched->items;
}

static KilnObject *object_of(uintptr_t entry) {
    return (KilnObject *)(entry & ~(uintptr_t)(IN_PYTHON | CONDEMNED));
}

// NULL if `list` has room for more than `count` already.
static Array *larger_than(KilnVm *vm, const Array *list, size_t count) {
    if (list && list->count > count)
        return NULL;
    Array *larger = kn_try_untraced_array(vm, 2 * count + 5);
    if (!larger)
        kn_raise_memory_error(vm);
    return larger;
}

static void move_to(Array *larger, Array **list, size_t count) {
    if (count)
        memcpy(larger->items, (*list)->items, count * sizeof(KilnValue));
    *list = larger;
}

void kn_watch(KilnVm *vm, void *object, bool in_python) {
    Heap *heap = &vm->heap;
    Array *larger;
    if (in_python && (larger = larger_than(vm, heap->due, heap->watched_count + heap->due_count)))
        move_to(larger, &heap->due,
                heap->settling.stage ? heap->settling.room_end : heap->due_count);
    if ((larger = larger_than(vm, heap->watched, heap->watched_count)))
        move_to(larger, &heap->watched, heap->watched_count);
    KN_ASSERT(heap->watched_count < heap->watched->count);
    KN_ASSERT(object_of((uintptr_t)object) == object);
    entries(heap)[heap->watched_count++] = (uintptr_t)object | in_python;
}

void kiln_watch(KilnVm *vm, void *object) {
    kn_watch(vm, object, true);
}

KilnValue kn_next_due(KilnVm *vm) {
    Heap *heap = &vm->heap;
    KN_ASSERT(heap->settling.stage == STAGE_NONE);
    return heap->due_count ? kn_hold(vm, heap->due->items[--heap->due_count]) : NULL;
}

// ---- While the collector settles ----------------------------------------------------------------

void kn_mark_newly_watched(KilnVm *vm) {
    Settling *settling = &vm->heap.settling;
    for (; settling->kept_end < vm->heap.watched_count; settling->kept_end++)
        kiln_mark(vm, kiln_value(object_of(entries(&vm->heap)[settling->kept_end])));
}

bool kn_condemn_next(KilnVm *vm, Cursor *at) {
    Heap *heap = &vm->heap;
    if (at->index == heap->settling.watched_end)
        return false;
    KN_ASSERT(at->index < heap->watched_count);
    uintptr_t *entry = &entries(heap)[at->index++];
    KilnObject *object = object_of(*entry);
    if (!(*entry & IN_PYTHON) || kn_has_flag(object, KN_MARKED))
        return true;
    if (kn_needs_finalizing(object)) {
        kn_set_flag(object, KN_GRAY, true);
        heap->settling.room_end++;
        heap->settling.postponed++;
        *entry |= CONDEMNED;
    } else {
        *entry = 0;
    }
    return true;
}

bool kn_order_next(KilnVm *vm, Cursor *at) {
    Heap *heap = &vm->heap;
    if (at->index == heap->settling.watched_end)
        return false;
    uintptr_t *entry = &entries(heap)[heap->settling.watched_end - ++at->index];
    if (*entry & CONDEMNED) {
        kiln_mark(vm, kiln_value(object_of(*entry)));
        *entry = 0;
    }
    return true;
}

void kn_make_due(Heap *heap, KilnObject *object) {
    KN_ASSERT(heap->due_count < heap->due->count);
    KN_ASSERT(kn_has_flag(object, KN_MARKED));
    heap->due->items[heap->due_count++] = kiln_value(object);
}

void kn_postpone_due(Heap *heap, KilnObject *object) {
    KN_ASSERT(heap->settling.postponed > heap->due_count);
    heap->due->items[--heap->settling.postponed] = kiln_value(object);
}

bool kn_resume_postponed(Heap *heap) {
    Settling *settling = &heap->settling;
    if (settling->postponed == settling->room_end)
        return false;
    kn_make_due(heap, kn_header(heap->due->items[settling->postponed++]));
    return true;
}

static void finalize(KilnObject *object) {
    for (const KilnType *type = kn_native_of(object); type; type = type->parent)
        if (type->finalize)
            type->finalize(object);
}

// The list is closed up meanwhile. What has been added since settling began is all marked.
bool kn_release_next(KilnVm *vm, Cursor *at) {
    Heap *heap = &vm->heap;
    if (at->index == heap->watched_count) {
        heap->watched_count = heap->settling.survivors;
        return false;
    }
    KN_ASSERT(heap->settling.survivors <= at->index && at->index < heap->watched_count);
    uintptr_t entry = entries(heap)[at->index++];
    if (entry && kn_has_flag(object_of(entry), KN_MARKED)) {
        entries(heap)[heap->settling.survivors++] = entry;
    } else if (entry) {
        kn_note_calling_out(&heap->marker, true);
        finalize(object_of(entry));
        kn_note_calling_out(&heap->marker, false);
    }
    return true;
}

// ---- When the VM closes -------------------------------------------------------------------------

bool kn_make_all_due(KilnVm *vm) {
    Heap *heap = &vm->heap;
    size_t count = heap->watched_count;
    while (count && !(entries(heap)[count - 1] & IN_PYTHON))
        count--;
    if (!count)
        return false;
    kn_end_cycle(vm);
    kn_start_marking(vm, false);
    kn_mark_pending(vm);
    kn_blacken_modules(vm);
    kn_start_settling(heap, STAGE_CONDEMN);
    while (!kn_settle(vm, SIZE_MAX, STAGE_ORDER)) {
    }
    heap->settling.stage = STAGE_NONE;
    kn_abandon_marking(vm);
    return heap->due_count != 0;
}

void kn_finalize_all(KilnVm *vm) {
    Heap *heap = &vm->heap;
    if (heap->settling.stage)
        kn_end_cycle(vm);
    while (heap->watched_count) {
        uintptr_t entry = entries(heap)[--heap->watched_count];
        if (entry && !(entry & IN_PYTHON))
            finalize(object_of(entry));
    }
}
