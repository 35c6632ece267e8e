// The collector's cycle: mark, clear the weak references, sweep. It goes a step at a time, paced by
// allocation, unless a whole collection is asked for or the heap is no more than a step or two.
#include "heap/chunk.h"

// Marking gets through this many bytes for each one that is allocated meanwhile.
enum { PACE = 4 };
// Unless the host has chosen the step, this many of them make a pause that nobody notices.
enum { SMALL_HEAP_STEPS = 32 };

static void trim_arena(KilnVm *vm) {
    size_t enough = 2 * vm->arena_count + 14;
    if (vm->arena->count > enough) {
        vm->arena->count = enough;
        kn_shrink(vm, vm->arena, sizeof(Array) + enough * sizeof(KilnValue));
    }
}

static void turn_to_sweeping(KilnVm *vm, bool in_steps) {
    kn_finish_marking(vm, in_steps);
    kn_forget_unmarked(vm);
    kn_start_sweep(vm, in_steps);
}

// A cycle that is open is dropped, because it would keep what has died since it began. The first
// kind of stress build leaves one open, with everything black, from each collection to the next, so
// that every store in between needs its barrier.
void kn_collect(KilnVm *vm, bool thorough) {
    if (HEAP_STRESSED && vm->heap.marking)
        kn_verify_barriers(vm);
    if (vm->heap.marking)
        kn_abandon_marking(vm);
    kn_sweep(vm, SIZE_MAX, false);
    if (thorough) {
        kn_drop_spares(vm);
        trim_arena(vm);
    }
    kn_start_marking(vm, false);
    turn_to_sweeping(vm, false);
    kn_sweep(vm, SIZE_MAX, thorough);
    if (KILN_OPTION_STRESS == 1) {
        kn_start_marking(vm, false);
        kn_mark_pending(vm);
    }
}

static void take_verified_step(KilnVm *vm) {
    enum { STEPS = 24 };
    Heap *heap = &vm->heap;
    if (kn_is_sweeping(heap))
        kn_sweep(vm, heap->used / STEPS + 64, false);
    else if (!heap->marking)
        kn_start_marking(vm, true);
    else if (kn_verify_barriers(vm), ++heap->rounds == STEPS)
        turn_to_sweeping(vm, true);
}

void kn_collect_step(KilnVm *vm) {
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
    heap->threshold = heap->used + budget / PACE;
    if (kn_is_sweeping(heap)) {
        kn_sweep(vm, budget, false);
        return;
    }
    if (!heap->marking)
        kn_start_marking(vm, true);
    if (!kn_mark_some(vm, budget))
        return;
    if (is_short)
        kn_verify_barriers(vm);
    turn_to_sweeping(vm, true);
}

bool kn_collect_while_idle(KilnVm *vm) {
    Heap *heap = &vm->heap;
    if (HEAP_STRESSED || heap->paused || !(heap->marking || kn_is_sweeping(heap)))
        return false;
    if (heap->marking)
        kn_collect_step(vm);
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
        kn_collect_step(vm);
    return !HEAP_STRESSED && (heap->wanted || heap->marking);
}

void kn_pause_collector(KilnVm *vm, bool paused) {
    vm->heap.paused = paused;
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
