// How the heap lays out its memory. Only this folder includes it.
//
// A chunk is the host's buffer, or one piece from the host's allocator. It is filled edge to edge
// with blocks, each of which knows its size, so it can be walked. A free block is one that is never
// marked; a sweep joins each run of unmarked blocks into one.
#ifndef KILN_CHUNK_H
#define KILN_CHUNK_H

#include "heap/heap.h"

#define COLLECTS_ALWAYS (HEAP_STRESSED && KILN_OPTION_STRESS != 3)

struct Chunk {
    Chunk *next;
    size_t size; // of the blocks that follow
};

static inline KilnObject *kn_chunk_first(Chunk *chunk) {
    return (KilnObject *)(chunk + 1);
}

static inline KilnObject *kn_chunk_end(Chunk *chunk) {
    return (KilnObject *)((char *)(chunk + 1) + chunk->size);
}

static inline KilnObject *kn_block_after(KilnObject *block) {
    return (KilnObject *)((char *)block + kn_block_size(block));
}

// Puts memory on the free list of its size.
void kn_add_free(Heap *heap, void *start, size_t size);
// Ends the current run, which makes every chunk fit to walk.
void kn_retire_run(Heap *heap);
void kn_release_chunk(KilnVm *vm, Chunk *chunk);
void kn_set_threshold(Heap *heap);

// collect.c. The work that is due when the threshold has been reached.
void kn_collect_step(KilnVm *vm);

// sweep.c. The first drops the free lists, which the second fills again.
void kn_start_sweep(KilnVm *vm, bool in_steps);
void kn_sweep(KilnVm *vm, size_t budget, bool thorough);
// Makes a run of `size` bytes from the reserve, or returns false.
bool kn_draw_on_reserve(Heap *heap, size_t size);
void kn_start_run(Heap *heap, void *start, size_t size);

static inline bool kn_is_sweeping(const Heap *heap) {
    return heap->sweep.chunks != NULL;
}

// mark.c. Marking starts from the roots that can be traced early; the rest wait for the finish.
void kn_start_marking(KilnVm *vm, bool in_steps);
// Returns whether there is so little left that it is time to finish.
bool kn_mark_some(KilnVm *vm, size_t budget);
void kn_mark_pending(KilnVm *vm);
// `rescan` says that Python has run since the start.
void kn_finish_marking(KilnVm *vm, bool rescan);
// Traps if an object that has been traced holds one that is unmarked: a barrier is missing.
void kn_verify_barriers(KilnVm *vm);
void kn_abandon_marking(KilnVm *vm);

// weak.c. The first comes before any of the dead are revived, and the second after.
void kn_clear_weak_targets(KilnVm *vm);
void kn_forget_unmarked_weaks(KilnVm *vm);

// finalize.c. Revives the dead that Python is to hear of, and finalizes those that stay dead.
void kn_settle_watched(KilnVm *vm);

#endif
