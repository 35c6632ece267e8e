// How the heap lays out its memory. Only this folder includes it.
//
// A chunk is the host's buffer, or one piece from the host's allocator. It is filled edge to edge
// with blocks, each of which knows its size, so it can be walked. A free block is one that is never
// marked; a sweep joins each run of unmarked blocks into one.
//
// The exception is the current run, from `next` to `end`, which has no header while it is being
// handed out. So whoever walks a chunk calls kn_retire_run() first.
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

static inline void kn_move_threshold(Heap *heap, size_t threshold) {
    heap->threshold = threshold;
#if KILN_OPTION_TRACING
    heap->quick_threshold = heap->observer ? 0 : threshold;
#endif
}

// collect.c. The work that is due when a block of this size would pass the threshold.
void kn_collect_for(KilnVm *vm, size_t size);
// Leaves no cycle under way, and nothing marked.
void kn_end_cycle(KilnVm *vm);

// sweep.c. The first drops the free lists, which the second fills again.
void kn_start_sweep(KilnVm *vm, bool in_steps);
void kn_sweep(KilnVm *vm, size_t budget, bool thorough);
// Makes a run of `size` bytes from the reserve, or returns false.
bool kn_draw_on_reserve(Heap *heap, size_t size);
void kn_start_run(Heap *heap, void *start, size_t size);

static inline bool kn_is_sweeping(const Heap *heap) {
    return heap->sweep.chunks != NULL;
}

// Against a step's budget, which is in bytes: of tracing an object, and of looking at a block.
enum { WORK_OF_AN_OBJECT = 64, WORK_OF_A_BLOCK = 16 };

// Returns false if the budget had run out already.
static inline bool kn_afford(size_t *budget, size_t work) {
    bool has_some = *budget != 0;
    *budget -= work < *budget ? work : *budget;
    return has_some;
}

// mark.c. Those with a budget return whether they got to the end.
void kn_start_marking(KilnVm *vm, bool in_steps);
bool kn_mark_gray(KilnVm *vm, size_t *budget);
void kn_mark_pending(KilnVm *vm);
bool kn_mark_from_roots(KilnVm *vm, size_t budget);
// Straight after that: marks what no barrier protects. `rescan` says that the program has run.
void kn_complete_marking(KilnVm *vm, bool rescan);
// Traps if an object that has been traced holds one that is unmarked: a barrier is missing.
void kn_verify_marking(KilnVm *vm, bool with_stack);
void kn_abandon_marking(KilnVm *vm);

// Brackets the collector's calls of a type's own code, which must not allocate.
static inline void kn_note_calling_out(Marker *marker, bool is_so) {
    if (KILN_OPTION_ASSERT)
        marker->calling_out = is_so;
}

static inline bool kn_has_gray(const Marker *marker) {
    return marker->gray_count || marker->slice_count;
}

// settle.c. Returns whether it got to the end of the stage `last`.
void kn_start_settling(Heap *heap, SettlingStage first);
bool kn_settle(KilnVm *vm, size_t budget, SettlingStage last);

// weak.c and finalize.c: stages of settling.
bool kn_clear_next_weak(KilnVm *vm, Cursor *at);
bool kn_prune_next_weak(KilnVm *vm, Cursor *at);
bool kn_condemn_next(KilnVm *vm, Cursor *at);
bool kn_order_next(KilnVm *vm, Cursor *at);
bool kn_release_next(KilnVm *vm, Cursor *at);
void kn_mark_newly_watched(KilnVm *vm);

// finalize.c, for the marker: a condemned object is finished, or the ring has forgotten it. The
// last makes the latest of the forgotten due, if there is one.
void kn_make_due(Heap *heap, KilnObject *object);
void kn_postpone_due(Heap *heap, KilnObject *object);
bool kn_resume_postponed(Heap *heap);

#endif
