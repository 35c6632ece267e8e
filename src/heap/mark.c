// Marking. An object is white, gray (marked, but not yet traced) or black.
//
// The gray objects wait in a ring, so marking needs no recursion. When the ring is full it forgets
// its oldest entry, which stays gray and is found again by a walk of the heap. Forgetting the
// oldest lets a chain of any length be followed to its end in one go.
//
// An object whose type has no barriers is "unguarded": it must be traced again at the finish. To
// spare itself both kinds of walk, marking in steps borrows a block for a larger ring and, after
// that, a list of the unguarded. It needs no memory if there is none to borrow.
#include "heap/chunk.h"

#include <string.h>

enum {
    SLICE = HEAP_GRAY_RING / 4,
    OBJECT_COST = 64, // of tracing one, against a budget in bytes
    MOST_ROUNDS = 4,
};

static inline void push_gray(Heap *heap, KilnObject *object) {
    object->kn_bits |= KN_MARKED | KN_GRAY;
    heap->gray[heap->gray_top++ & (heap->gray_size - 1)] = object;
    if (heap->gray_count < heap->gray_size)
        heap->gray_count++;
    else
        heap->overflowed = true;
}

void kiln_mark(KilnVm *vm, KilnValue value) {
    if (!value || !kn_is_object(value) || kn_has_flag(value, KN_MARKED))
        return;
    if (HEAP_STRESSED && vm->heap.verifying)
        __builtin_trap();
    vm->heap.marked += kn_block_size(value);
    push_gray(&vm->heap, kn_header(value));
}

void kiln_barrier(KilnVm *vm, KilnValue value) {
    kn_barrier(vm, value);
}

void kn_mark_again(KilnVm *vm, const void *object) {
    if (object && (kn_header(object)->kn_bits & (KN_STATIC | KN_MARKED | KN_GRAY)) == KN_MARKED)
        push_gray(&vm->heap, kn_header(object));
}

// The words may be declared as pointers of any type.
static void mark_words(KilnVm *vm, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        KilnValue value;
        memcpy(&value, (const KilnValue *)words + i, sizeof(KilnValue));
        if (!KILN_OPTION_SPEED || (value && kn_is_object(value)))
            kiln_mark(vm, value);
    }
}

void kn_mark_values(KilnVm *vm, const KilnValue *values, size_t count) {
    Heap *heap = &vm->heap;
    if (count > SLICE && heap->slice_count < HEAP_SLICES && !heap->verifying)
        heap->slices[heap->slice_count++] = (KilnValues){values, count};
    else
        mark_words(vm, values, count);
}

// The list is as long as the ring. A count past that says that the heap must be walked.
static void note_unguarded(Heap *heap, KilnObject *object) {
    if (heap->gray == heap->own_gray || heap->unguarded_count >= heap->gray_size)
        heap->unguarded_count = UINT32_MAX;
    else
        heap->gray[heap->gray_size + heap->unguarded_count++] = object;
}

static void trace(KilnVm *vm, KilnObject *object) {
    object->kn_bits &= ~(uintptr_t)KN_GRAY;
    const KilnType *type = object->kn_type;
    if (KILN_OPTION_SPEED && type == &kn_array_type) {
        kn_mark_values(vm, ((Array *)object)->items, ((Array *)object)->count);
        return;
    }
    if (!kn_is_static(type)) {
        kn_trace_extras(vm, object);
        type = kn_native_of(object);
    } else if (type->parent || (type->kn_flags & (TYPE_CORE | TYPE_ATTRIBUTES)) != TYPE_CORE) {
        kn_trace_extras(vm, object);
    }
    if (!type->barriers)
        note_unguarded(&vm->heap, object);
    for (; type; type = type->parent) {
        mark_words(vm, object + 1, type->kn_traced);
        if (type->kn_flags & TYPE_ITEMS)
            kn_mark_values(vm, ((Tuple *)object)->items, ((Tuple *)object)->count);
        if (type->trace)
            type->trace(vm, object);
    }
}

// Returns whether it got to the end within the budget.
static bool drain_some(KilnVm *vm, size_t *budget) {
    Heap *heap = &vm->heap;
    for (size_t cost; heap->gray_count || heap->slice_count; *budget -= cost) {
        cost = heap->gray_count ? OBJECT_COST : SLICE * OBJECT_COST / 4;
        if (*budget < cost)
            return false;
        if (heap->gray_count) {
            heap->gray_count--;
            trace(vm, heap->gray[--heap->gray_top & (heap->gray_size - 1)]);
        } else {
            KilnValues *rest = &heap->slices[heap->slice_count - 1];
            size_t count = rest->count < SLICE ? rest->count : SLICE;
            rest->count -= count;
            heap->slice_count -= !rest->count;
            mark_words(vm, rest->items + rest->count, count);
        }
    }
    return true;
}

static void drain(KilnVm *vm) {
    while (!drain_some(vm, &(size_t){SIZE_MAX})) {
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

void kn_start_marking(KilnVm *vm, bool in_steps) {
    Heap *heap = &vm->heap;
    heap->gray = heap->own_gray;
    heap->gray_size = HEAP_GRAY_RING;
    size_t size = HEAP_GRAY_RING;
    while (size * 256 * sizeof(KilnValue) < heap->used && size < UINT32_MAX / 4)
        size *= 2;
    for (; in_steps && size >= HEAP_GRAY_RING && heap->gray == heap->own_gray; size /= 2) {
        Blob *room = kn_take_scratch(vm, sizeof(Blob) + 2 * size * sizeof(KilnValue));
        if (room) {
            heap->gray = (KilnObject **)room->data;
            heap->gray_size = (uint32_t)size;
        }
    }
    heap->marked = heap->unguarded_count = heap->rounds = 0;
    heap->marking = true;
    heap->wanted = false;
    mark_roots(vm);
}

// The program has gone on meanwhile, so what it has newly put in the roots is marked in steps too.
bool kn_mark_some(KilnVm *vm, size_t budget) {
    if (!drain_some(vm, &budget))
        return false;
    mark_roots(vm);
    return drain_some(vm, &budget) || ++vm->heap.rounds > MOST_ROUNDS;
}

static void trace_if_unguarded(KilnVm *vm, KilnObject *object) {
    if (!kn_native_of(object)->barriers) {
        trace(vm, object);
        drain(vm);
    }
}

static void rescan_unguarded(KilnVm *vm) {
    Heap *heap = &vm->heap;
    size_t count = heap->unguarded_count;
    heap->unguarded_count = UINT32_MAX;
    if (count == UINT32_MAX)
        visit_marked(vm, trace_if_unguarded);
    else
        for (size_t i = 0; i < count; i++)
            trace_if_unguarded(vm, heap->gray[heap->gray_size + i]);
}

void kn_finish_marking(KilnVm *vm, bool rescan) {
    if (rescan) {
        rescan_unguarded(vm);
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
    kn_set_flag(object, KN_MARKED | KN_GRAY | HEAP_SUSPECT, false);
}

void kn_abandon_marking(KilnVm *vm) {
    Heap *heap = &vm->heap;
    visit_marked(vm, unmark);
    heap->gray_count = 0;
    heap->slice_count = 0;
    heap->marking = heap->overflowed = false;
}
