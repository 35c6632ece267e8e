// The collector's cycle: mark, settle, sweep. It goes a step at a time, paced by allocation, unless
// a whole collection is asked for or the heap is no more than a step or two.
#include "heap/chunk.h"

// Marking gets through this many bytes for each one that is allocated meanwhile.
enum { PACE = 4 };
// And a cycle should need far less than this much work for each byte that it marks.
enum { MOST_WORK = 32 };
// Unless the host has chosen the step, this many of them make a pause that nobody notices.
enum { SMALL_HEAP_STEPS = 32 };

static void trim(KilnVm *vm, Array *list, size_t used) {
    KN_ASSERT(!list || list->base.kn_type == &kn_blob_type);
    size_t enough = 2 * used + 14;
    if (list && list->count > enough) {
        list->count = enough;
        kn_shrink(vm, list, sizeof(Array) + enough * sizeof(KilnValue));
    }
}

// One step of marking or settling. `in_steps` says that the program has run since the start.
static void advance(KilnVm *vm, size_t budget, bool in_steps) {
    Heap *heap = &vm->heap;
    KN_ASSERT(heap->marking && !kn_is_sweeping(heap));
    if (!kn_mark_from_roots(vm, budget))
        return;
    kn_complete_marking(vm, in_steps);
    bool is_first = !heap->settling.stage;
    if (is_first) {
        kn_start_settling(heap, STAGE_CLASSES);
        kn_forget_lookups(vm);
    }
    if (HEAP_STRESSED && in_steps && (is_first || KILN_OPTION_STRESS == 2))
        kn_verify_marking(vm, true);
    // A step gets through at least as much as it has had to scan again.
    size_t rescanned =
        heap->marker.unlisted ? SIZE_MAX : heap->marker.unguarded_count * WORK_OF_AN_OBJECT;
    if (!kn_settle(vm, budget > rescanned ? budget : rescanned, STAGE_RELEASE))
        return;
    if (HEAP_STRESSED && in_steps)
        kn_verify_marking(vm, true);
    heap->settling.stage = STAGE_NONE;
    heap->marking = false;
    if (heap->due_count || vm->roots.cleared)
        kn_alert(vm, ALERT_DEATHS);
    kn_forget_lookups(vm);
    kn_start_sweep(vm, in_steps);
}

// Marking is dropped, because it would keep what has died since it began. Settling cannot be.
void kn_end_cycle(KilnVm *vm) {
    KN_ASSERT(!vm->heap.marker.calling_out);
    while (vm->heap.settling.stage)
        advance(vm, SIZE_MAX, true);
    if (vm->heap.marking)
        kn_abandon_marking(vm);
    kn_sweep(vm, SIZE_MAX, false);
}

// The first kind of stress build leaves a cycle open, with everything black, from each collection
// to the next, so that every store in between needs its barrier.
void kn_collect(KilnVm *vm, bool thorough) {
    if (HEAP_STRESSED && vm->heap.marking)
        kn_verify_marking(vm, false);
    kn_end_cycle(vm);
    if (thorough) {
        kn_drop_spares(vm);
        // In a full heap, the room that the dead had in `watched` lets their finalizers be called.
        trim(vm, vm->arena, vm->arena_count);
        trim(vm, vm->heap.watched, vm->heap.watched_count);
        trim(vm, vm->heap.due, vm->heap.watched_count + vm->heap.due_count);
    }
    for (kn_start_marking(vm, false); vm->heap.marking;)
        advance(vm, SIZE_MAX, false);
    kn_sweep(vm, SIZE_MAX, thorough);
    if (KILN_OPTION_STRESS == 1) {
        kn_start_marking(vm, true);
        kn_mark_from_roots(vm, SIZE_MAX);
    }
}

static void take_verified_step(KilnVm *vm) {
    enum { STEPS = 24 };
    Heap *heap = &vm->heap;
    size_t budget = heap->used / STEPS + 256;
    if (kn_is_sweeping(heap)) {
        kn_sweep(vm, budget, false);
    } else if (!heap->marking) {
        kn_start_marking(vm, true);
        kn_mark_from_roots(vm, SIZE_MAX);
    } else if (kn_verify_marking(vm, false), ++heap->marker.steps >= STEPS) {
        advance(vm, budget, true);
    }
}

static void take_step(KilnVm *vm) {
    Heap *heap = &vm->heap;
    if (KILN_OPTION_STRESS == 2) {
        take_verified_step(vm);
        return;
    }
    bool is_short = KILN_OPTION_STRESS == 4;
    if (!is_short && (HEAP_STRESSED || heap->capacity / 2 <= heap->step)) {
        kn_collect(vm, false);
        return;
    }
    size_t budget = is_short ? heap->used / 8192 + 256 : heap->step;
    size_t stride = budget / PACE;
    kn_move_threshold(heap,
                      heap->used + (stride < heap->most_garbage ? stride : heap->most_garbage));
    if (kn_is_sweeping(heap)) {
        kn_sweep(vm, budget, false);
        return;
    }
    // The first step only turns the barrier on, which kn_barrier_growing() relies on.
    if (!heap->marking) {
        kn_start_marking(vm, true);
        return;
    }
    // Should the program keep ahead of the marker, a long pause is better than no end.
    bool is_overdue = ++heap->marker.steps / MOST_WORK > heap->marker.marked / budget + 1;
    advance(vm, is_overdue ? SIZE_MAX : budget, true);
}

// A step pays for a stride of allocation. A larger block is let off the rest, so that a list which
// doubles is no cause for a long pause. But a heap that can grow would then do so without bound, in
// a program that makes little else. So once the leeway is spent, a block pays for twice the
// work of marking as many values as it could hold.
void kn_collect_for(KilnVm *vm, size_t size) {
    enum { RATE = 2 * WORK_OF_A_BLOCK / sizeof(KilnValue) };
    Heap *heap = &vm->heap;
    size_t owed = KILN_OPTION_STRESS == 1 || heap->fixed ? 0 : size / (heap->step / RATE);
    if (owed && size <= heap->leeway) {
        heap->leeway -= size;
        owed = 0;
    }
    do
        take_step(vm);
    while (owed-- > 1 && heap->used + size > heap->threshold &&
           (heap->marking || kn_is_sweeping(heap)));
}

bool kn_collect_while_idle(KilnVm *vm) {
    Heap *heap = &vm->heap;
    if (HEAP_STRESSED || heap->paused || !(heap->marking || kn_is_sweeping(heap)))
        return false;
    if (heap->marking)
        take_step(vm);
    else
        kn_sweep(vm, heap->step, false);
    return true;
}

bool kn_hurry_collector(KilnVm *vm) {
    Heap *heap = &vm->heap;
    bool is_small = !vm->config.collector_step && heap->used / SMALL_HEAP_STEPS <= heap->step;
    if (heap->wanted && (is_small || HEAP_STRESSED))
        kn_collect(vm, false);
    else if (heap->wanted || heap->marking)
        take_step(vm);
    return !HEAP_STRESSED && (heap->wanted || heap->marking);
}

void kn_pause_collector(KilnVm *vm, bool paused) {
    vm->heap.paused = paused;
    kn_set_threshold(&vm->heap);
}

void kn_limit_garbage(KilnVm *vm, size_t most) {
    vm->heap.most_garbage = most;
    kn_set_threshold(&vm->heap);
}

size_t kiln_heap_used(KilnVm *vm) {
    return vm->heap.used;
}

// What a heap has taken so far says nothing of what it can take. One with no limit is said to have
// room for a step that any host can afford, since a program may well allocate what it is told.
size_t kiln_heap_free(KilnVm *vm) {
    enum { UNLIMITED_ROOM = 16 << 20 };
    const Heap *heap = &vm->heap;
    return (heap->limit == SIZE_MAX ? heap->capacity + UNLIMITED_ROOM : heap->limit) - heap->used;
}
