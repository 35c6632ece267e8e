// Marking. An object is white, gray (marked, but not yet traced) or black.
//
// The gray objects wait in a small ring, so marking needs no memory and no recursion. When the ring
// is full it forgets its oldest entry, which stays gray and is found again by a walk of the heap.
// Forgetting the oldest lets a chain of any length be followed to its end in one go.
#include "heap/chunk.h"

#include <string.h>

enum { SLICE = HEAP_GRAY_RING / 4 };

static void push_gray(Heap *heap, KilnObject *object) {
    object->kn_bits |= KN_MARKED | KN_GRAY;
    heap->gray[heap->gray_top++ % HEAP_GRAY_RING] = object;
    if (heap->gray_count < HEAP_GRAY_RING)
        heap->gray_count++;
    else
        heap->overflowed = true;
}

void kiln_mark(KilnVm *vm, KilnValue value) {
    if (!value || !kn_is_object(value) || kn_has_flag(value, KN_MARKED))
        return;
    if (KILN_OPTION_STRESS && vm->heap.verifying)
        __builtin_trap();
    push_gray(&vm->heap, kn_header(value));
}

void kiln_barrier(KilnVm *vm, KilnValue value) {
    kn_barrier(vm, value);
}

void kn_mark_again(KilnVm *vm, const void *object) {
    if (object && !kn_is_static(object) && kn_has_flag(object, KN_MARKED))
        push_gray(&vm->heap, kn_header(object));
}

// The words may be declared as pointers of any type.
static void mark_words(KilnVm *vm, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        KilnValue value;
        memcpy(&value, (const KilnValue *)words + i, sizeof(KilnValue));
        kiln_mark(vm, value);
    }
}

void kn_mark_values(KilnVm *vm, const KilnValue *values, size_t count) {
    Heap *heap = &vm->heap;
    if (count > SLICE && heap->slice == heap->slice_end && !heap->verifying) {
        heap->slice = values;
        heap->slice_end = values + count;
    } else {
        mark_words(vm, values, count);
    }
}

static void trace(KilnVm *vm, KilnObject *object) {
    object->kn_bits &= ~(uintptr_t)KN_GRAY;
    const KilnType *type = object->kn_type;
    if (!kn_is_static(type)) {
        kn_trace_extras(vm, object);
        type = kn_native_of(object);
    } else if (type->parent || (type->kn_flags & (TYPE_CORE | TYPE_ATTRIBUTES)) != TYPE_CORE) {
        kn_trace_extras(vm, object);
    }
    for (; type; type = type->parent) {
        mark_words(vm, object + 1, type->kn_traced);
        if (type->kn_flags & TYPE_ITEMS)
            kn_mark_values(vm, ((Tuple *)object)->items, ((Tuple *)object)->count);
        if (type->trace)
            type->trace(vm, object);
    }
}

static void drain(KilnVm *vm) {
    Heap *heap = &vm->heap;
    for (;;) {
        while (heap->gray_count) {
            heap->gray_count--;
            trace(vm, heap->gray[--heap->gray_top % HEAP_GRAY_RING]);
        }
        if (heap->slice == heap->slice_end)
            return;
        const KilnValue *slice = heap->slice;
        heap->slice = heap->slice_end - slice > SLICE ? slice + SLICE : heap->slice_end;
        mark_words(vm, slice, (size_t)(heap->slice - slice));
    }
}

static void visit_marked(KilnVm *vm, void (*visit)(KilnVm *vm, KilnObject *object)) {
    kn_retire_run(&vm->heap);
    for (Chunk *chunk = vm->heap.chunks; chunk; chunk = chunk->next) {
        KilnObject *end = kn_chunk_end(chunk);
        for (KilnObject *block = kn_chunk_first(chunk); block < end; block = kn_block_after(block))
            if (kn_has_flag(block, KN_MARKED))
                visit(vm, block);
    }
}

static void trace_if_gray(KilnVm *vm, KilnObject *object) {
    if (kn_has_flag(object, KN_GRAY)) {
        trace(vm, object);
        drain(vm);
    }
}

void kn_mark_pending(KilnVm *vm) {
    drain(vm);
    while (vm->heap.overflowed) {
        vm->heap.overflowed = false;
        visit_marked(vm, trace_if_gray);
    }
}

static void mark_roots(KilnVm *vm) {
    mark_words(vm, &vm->roots, sizeof vm->roots / sizeof(KilnValue));
    kn_mark_stack(vm);
}

void kn_start_marking(KilnVm *vm) {
    vm->heap.marking = true;
    mark_roots(vm);
}

static void trace_if_without_barriers(KilnVm *vm, KilnObject *object) {
    if (!kn_native_of(object)->barriers) {
        trace(vm, object);
        drain(vm);
    }
}

void kn_finish_marking(KilnVm *vm, bool rescan) {
    if (rescan) {
        visit_marked(vm, trace_if_without_barriers);
        mark_roots(vm);
    }
    const void *untraced[] = {vm->arena, vm->symbols, vm->heap.watched};
    mark_words(vm, untraced, KN_COUNT(untraced));
    for (size_t i = 0; i < vm->arena_count; i++) {
        kiln_mark(vm, vm->arena->items[i]);
        drain(vm);
    }
    kn_mark_pending(vm);
    kn_settle_watched(vm);
    vm->heap.marking = false;
}

static void trace_if_with_barriers(KilnVm *vm, KilnObject *object) {
    if (kn_native_of(object)->barriers)
        trace(vm, object);
}

void kn_verify_barriers(KilnVm *vm) {
    kn_mark_pending(vm);
    vm->heap.verifying = true;
    visit_marked(vm, trace_if_with_barriers);
    vm->heap.verifying = false;
}

static void unmark(KilnVm *vm, KilnObject *object) {
    kn_set_flag(object, KN_MARKED | KN_GRAY, false);
}

void kn_abandon_marking(KilnVm *vm) {
    visit_marked(vm, unmark);
    vm->heap.marking = false;
}
