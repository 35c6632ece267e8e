// Settling: once marking is complete, whatever refers weakly to the dead must let go of them.
//
// Each stage goes through one list, an entry at a time, and the program runs in between. Marking
// stays on, and is made complete again before every step, so whatever the program has picked up
// from a list is alive by the time that its entry is looked at. What the program adds to a list
// meanwhile is marked, and waits for the next cycle.
#include "heap/chunk.h"

enum { WORK_OF_AN_ENTRY = 32 };

// Each returns false when there is no entry left.
static bool (*const stages[])(KilnVm *vm, Cursor *at) = {
    [STAGE_CLASSES] = kn_prune_next_class, [STAGE_CLEAR] = kn_clear_next_weak,
    [STAGE_CONDEMN] = kn_condemn_next,     [STAGE_ORDER] = kn_order_next,
    [STAGE_WEAKS] = kn_prune_next_weak,    [STAGE_SYMBOLS] = kn_prune_next_symbols,
    [STAGE_RELEASE] = kn_release_next,
};

void kn_start_settling(Heap *heap, SettlingStage first) {
    KN_ASSERT(heap->settling.stage == STAGE_NONE);
    heap->settling = (Settling){.stage = first,
                                .watched_end = heap->watched_count,
                                .kept_end = heap->watched_count,
                                .postponed = heap->due_count,
                                .room_end = heap->due_count};
}

bool kn_settle(KilnVm *vm, size_t budget, SettlingStage last) {
    Settling *settling = &vm->heap.settling;
    KN_ASSERT(vm->heap.marking && settling->stage != STAGE_NONE);
    kn_mark_newly_watched(vm);
    while (settling->stage <= last) {
        if ((kn_has_gray(&vm->heap.marker) && !kn_mark_gray(vm, &budget)) ||
            !kn_afford(&budget, WORK_OF_AN_ENTRY))
            return false;
        if (!stages[settling->stage](vm, &settling->cursor)) {
            settling->stage++;
            settling->cursor = (Cursor){0};
        }
    }
    return true;
}
