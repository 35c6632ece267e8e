// A collection from start to end: mark, clear the weak references, sweep.
#include "heap/chunk.h"

#include <string.h>

// Unmarks the living and frees the rest. Returns false, and frees nothing, if none is living.
static bool sweep_chunk(Heap *heap, Chunk *chunk) {
    KilnObject *end = kn_chunk_end(chunk), *dead = kn_chunk_first(chunk);
    size_t used = 0;
    for (KilnObject *block = dead; block < end;) {
        KilnObject *after = kn_block_after(block);
        if (kn_has_flag(block, KN_MARKED)) {
            kn_set_flag(block, KN_MARKED, false);
            used += kn_block_size(block);
            if (dead < block)
                kn_add_free(heap, dead, (size_t)((char *)block - (char *)dead));
            dead = after;
        }
        block = after;
    }
    if (used && dead < end)
        kn_add_free(heap, dead, (size_t)((char *)end - (char *)dead));
    heap->used += used;
    return used != 0;
}

// An empty chunk goes back to the host, unless it will be filled again before the next collection.
static void settle_empty_chunks(KilnVm *vm, Chunk *empty, bool thorough) {
    Heap *heap = &vm->heap;
    for (Chunk *chunk = empty, *next; chunk; chunk = next) {
        next = chunk->next;
        bool needed =
            !thorough && !KILN_OPTION_STRESS && heap->capacity - chunk->size < heap->threshold;
        if (heap->fixed || needed) {
            chunk->next = heap->chunks;
            heap->chunks = chunk;
            kn_add_free(heap, kn_chunk_first(chunk), chunk->size);
        } else {
            kn_release_chunk(vm, chunk);
        }
    }
}

static void sweep(KilnVm *vm, bool thorough) {
    Heap *heap = &vm->heap;
    kn_retire_run(heap);
    memset(heap->free, 0, sizeof heap->free);
    heap->used = 0;
    Chunk *empty = NULL;
    for (Chunk **link = &heap->chunks; *link;) {
        Chunk *chunk = *link;
        if (sweep_chunk(heap, chunk)) {
            link = &chunk->next;
        } else {
            *link = chunk->next;
            chunk->next = empty;
            empty = chunk;
        }
    }
    kn_set_threshold(heap);
    settle_empty_chunks(vm, empty, thorough);
}

static void trim_arena(KilnVm *vm) {
    size_t enough = 2 * vm->arena_count + 14;
    if (vm->arena->count > enough) {
        vm->arena->count = enough;
        kn_shrink(vm, vm->arena, sizeof(Array) + enough * sizeof(KilnValue));
    }
}

// A stress build leaves a cycle open, with everything black, from each collection to the next, so
// that every store in between needs its barrier. The check is followed by a fresh cycle, because
// the open one would keep what has died meanwhile, and so hide a missing root.
static void check_open_cycle(KilnVm *vm) {
    kn_verify_barriers(vm);
    kn_abandon_marking(vm);
}

void kn_collect(KilnVm *vm, bool thorough) {
    if (KILN_OPTION_STRESS && vm->heap.marking)
        check_open_cycle(vm);
    if (thorough) {
        kn_drop_spares(vm);
        trim_arena(vm);
    }
    bool resumed = vm->heap.marking;
    if (!resumed)
        kn_start_marking(vm);
    kn_finish_marking(vm, resumed);
    kn_forget_unmarked(vm);
    sweep(vm, thorough);
    if (KILN_OPTION_STRESS) {
        kn_start_marking(vm);
        kn_mark_pending(vm);
    }
}

void kn_pause_collector(KilnVm *vm, bool paused) {
    vm->heap.paused = paused;
    kn_set_threshold(&vm->heap);
}

size_t kiln_heap_used(KilnVm *vm) {
    return vm->heap.used;
}

size_t kiln_heap_free(KilnVm *vm) {
    return vm->heap.capacity - vm->heap.used;
}
