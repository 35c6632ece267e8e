#include "heap/debug.h"

#include "heap/chunk.h"

#include <string.h>

static KN_NORETURN void stop(const char *mistake) {
    const char *parts[] = {"Kiln's debug build found a mistake: ", mistake, "\n"};
    kiln_port_write(KILN_STDOUT, "", 0);
    for (size_t i = 0; i < KN_COUNT(parts); i++)
        kiln_port_write(KILN_STDERR, parts[i], strlen(parts[i]));
    __builtin_trap();
}

void kn_debug_caller(KilnVm *vm) {
    uintptr_t caller = kiln_port_caller();
    if (!caller)
        stop("the API was called from an interrupt or a real-time task. Signal an event instead.");
    if (vm->catcher && caller != vm->caller)
        stop("the API was called from a signal handler, or from a thread other than the one that "
             "is running this VM. Signal an event instead.");
    vm->caller = caller;
}

static bool is_in_heap(KilnValue value) {
    return value && kn_is_object(value) && !kn_is_static(value);
}

void kn_debug_let_go(KilnVm *vm, size_t mark) {
    for (size_t i = mark; i < vm->arena_count; i++)
        if (is_in_heap(vm->arena->items[i]))
            kn_set_flag(vm->arena->items[i], HEAP_SUSPECT, true);
}

void kn_debug_vouch(const KilnValue *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_in_heap(values[i]))
            kn_set_flag(values[i], HEAP_SUSPECT, false);
}

static bool lies_in(Chunk *chunk, const KilnObject *object) {
    while (chunk && (object < kn_chunk_first(chunk) || object >= kn_chunk_end(chunk)))
        chunk = chunk->next;
    return chunk != NULL;
}

static bool is_in_arena(const KilnVm *vm, KilnValue value) {
    size_t count = vm->arena_count;
    while (count && vm->arena->items[count - 1] != value)
        count--;
    return count != 0;
}

// A marking that frees nothing.
static void vouch_for_all_that_is_held(KilnVm *vm) {
    if (vm->heap.marking)
        kn_abandon_marking(vm);
    kn_sweep(vm, SIZE_MAX, false);
    kn_start_marking(vm, false);
    for (size_t i = 0; i < vm->arena_count; i++)
        kiln_mark(vm, vm->arena->items[i]);
    kn_mark_pending(vm);
    kn_abandon_marking(vm);
}

static bool is_this_vms(KilnVm *vm, KilnValue value) {
    return lies_in(vm->heap.chunks, kn_header(value)) ||
           lies_in(vm->heap.sweep.chunks, kn_header(value));
}

void kn_debug_value(KilnVm *vm, KilnValue value) {
    if (!is_in_heap(value))
        return;
    if (!is_this_vms(vm, value))
        stop("a value is from another VM, or was collected long ago.");
    if (!kn_has_flag(value, HEAP_SUSPECT) || is_in_arena(vm, value))
        return;
    vouch_for_all_that_is_held(vm);
    if (!is_this_vms(vm, value) || kn_has_flag(value, HEAP_SUSPECT))
        stop("a value was used after its arena was restored, or its native function returned. "
             "Store it in a declared field, or hold it with kiln_keep().");
}
