// The allocator. A request is met from the free list of its exact size, or else from the front of
// the current run, which is the last free block that was split.
#include "heap/chunk.h"

#include <kiln/port.h>

#include <string.h>

enum {
    FIRST_ARENA_COUNT = 14,
    USUAL_STEP = 64 * 1024,
    LEAST_STEP = 1024,
    SMALLEST_CHUNK = 64 * HEAP_GRANULE,
    LARGEST_CHUNK = 16384 * HEAP_GRANULE, // unless one block needs more
    // The garbage that may pile up in a heap that is otherwise nearly empty.
    LEAST_GARBAGE = HEAP_STRESSED ? 16 * 1024 : 1024 * 1024,
    // A small computer's heap takes that from the rest of the program, unless it is a buffer.
    LEAST_GROWTH = HEAP_STRESSED || KN_64_BIT ? LEAST_GARBAGE : 64 * 1024,
};

KN_TYPE(kn_blob_type, "memory", Blob, TYPE_LEAF, .sealed = true, .barriers = true);
KN_TYPE(kn_array_type, "array", Array, TYPE_ITEMS, .sealed = true, .barriers = true);

static size_t round_up(size_t size) {
    return (size + HEAP_GRANULE - 1) / HEAP_GRANULE * HEAP_GRANULE;
}

static uintptr_t size_bits(size_t size) {
    return size / HEAP_GRANULE << HEAP_SIZE_SHIFT;
}

// ---- Free lists ---------------------------------------------------------------------------------

static size_t size_class(size_t size) {
    KN_ASSERT(size >= HEAP_GRANULE);
    size_t granules = size / HEAP_GRANULE;
    if (granules <= HEAP_EXACT_CLASSES)
        return granules - 1;
    size_t bin = HEAP_EXACT_CLASSES;
    for (granules /= (size_t)2 * HEAP_EXACT_CLASSES; granules && bin < HEAP_CLASSES - 1; bin++)
        granules /= 2;
    return bin;
}

void kn_add_free(Heap *heap, void *start, size_t size) {
    KN_ASSERT(size && size % HEAP_GRANULE == 0);
    FreeBlock *block = start;
    *block = (FreeBlock){.bits = size_bits(size) | HEAP_SUSPECT};
    if (HEAP_STRESSED && !heap->fixed)
        return;
    FreeBlock **list = &heap->free[size_class(size)];
    block->next = *list;
    *list = block;
}

void kn_retire_run(Heap *heap) {
    KN_ASSERT(heap->next <= heap->end);
    if (heap->next != heap->end)
        kn_add_free(heap, heap->next, (size_t)(heap->end - heap->next));
    heap->next = heap->end = NULL;
}

void kn_start_run(Heap *heap, void *start, size_t size) {
    KN_ASSERT(size % HEAP_GRANULE == 0);
    kn_retire_run(heap);
    heap->next = start;
    heap->end = heap->next + size;
}

// Makes a run of a free block that has `size` bytes. Unless the search is `exhaustive` it looks at
// a few blocks of each class, so that a long list of near misses is not walked time after time.
static bool find_run(Heap *heap, size_t size, bool exhaustive) {
    for (size_t bin = size_class(size); bin < HEAP_CLASSES; bin++) {
        FreeBlock **link = &heap->free[bin];
        for (int tries = 0; *link && (exhaustive || tries++ < 8); link = &(*link)->next) {
            FreeBlock *block = *link;
            if (kn_block_size(block) >= size) {
                *link = block->next;
                kn_start_run(heap, block, kn_block_size(block));
                return true;
            }
        }
    }
    return false;
}

// ---- Chunks -------------------------------------------------------------------------------------

static void *take_memory(const KilnConfig *config, size_t size) {
    return config->allocate ? config->allocate(config->context, size) : kiln_port_allocate(size);
}

static void give_memory(const KilnConfig *config, void *block, size_t size) {
    if (!config->allocate)
        kiln_port_release(block, size);
    else if (config->release)
        config->release(config->context, block, size);
}

static void add_chunk(Heap *heap, Chunk *chunk, size_t size) {
    *chunk = (Chunk){heap->chunks, size};
    heap->chunks = chunk;
    heap->capacity += size;
    kn_start_run(heap, chunk + 1, size);
}

static bool take_chunk(KilnVm *vm, size_t size) {
    bool may_grow = size <= vm->heap.limit - vm->heap.capacity;
    Chunk *chunk = may_grow ? take_memory(&vm->config, sizeof(Chunk) + size) : NULL;
    if (chunk)
        add_chunk(&vm->heap, chunk, size);
    return chunk != NULL;
}

// Grows the heap by half, within bounds, and by at least `size`. More blocks of that size are
// likely to follow, so none of the chunk is left over that only smaller ones could use.
static bool grow(KilnVm *vm, size_t size) {
    size_t step = round_up(vm->heap.capacity / 2);
    step = step < SMALLEST_CHUNK ? SMALLEST_CHUNK : step > LARGEST_CHUNK ? LARGEST_CHUNK : step;
    return take_chunk(vm, HEAP_STRESSED || size > step ? size : step - step % size);
}

void kn_release_chunk(KilnVm *vm, Chunk *chunk) {
    KN_ASSERT(!vm->heap.fixed && chunk->size <= vm->heap.capacity);
    vm->heap.capacity -= chunk->size;
    give_memory(&vm->config, chunk, sizeof(Chunk) + chunk->size);
}

void kn_set_threshold(Heap *heap) {
    size_t least = KILN_OPTION_QUICK && heap->fixed ? LEAST_GARBAGE : LEAST_GROWTH;
    size_t garbage = heap->used > least ? heap->used : least;
    // Each round of allocation leaves survivors all over what it used. So a buffer is collected
    // long before it is full, which keeps the end of it in one piece for large blocks.
    size_t quarter = (heap->capacity - heap->used) / 4 + SMALLEST_CHUNK;
    garbage = heap->fixed && quarter < garbage ? quarter : garbage;
    garbage = heap->most_garbage < garbage ? heap->most_garbage : garbage;
    kn_move_threshold(heap, heap->paused ? SIZE_MAX : heap->used + garbage);
    heap->leeway = heap->used / 4;
}

// ---- Blocks -------------------------------------------------------------------------------------

// A sweep that is under way takes a step, or as many as it must in a buffer that has no reserve.
static bool find_or_sweep(KilnVm *vm, size_t size) {
    Heap *heap = &vm->heap;
    bool found = size <= (size_t)(heap->end - heap->next) || find_run(heap, size, false);
    for (int steps = 0; !found && kn_is_sweeping(heap) && (heap->fixed || steps < 4); steps++) {
        kn_sweep(vm, heap->step, false);
        found = find_run(heap, size, false) || kn_draw_on_reserve(heap, size);
    }
    return found;
}

// Gets a run of `size` bytes by whatever it takes.
static KN_NOINLINE bool make_room(KilnVm *vm, size_t size) {
    Heap *heap = &vm->heap;
    if (vm->arena && (COLLECTS_ALWAYS || heap->used + size > heap->threshold))
        kn_collect_for(vm, size);
    if ((!(HEAP_STRESSED && !heap->fixed) && find_or_sweep(vm, size)) || grow(vm, size))
        return true;
    for (int thorough = 0; vm->arena && thorough <= 1; thorough++) {
        kn_collect(vm, thorough);
        if (find_run(heap, size, true) || take_chunk(vm, size))
            return true;
    }
    return false;
}

void *kn_take_scratch(KilnVm *vm, size_t size) {
    Heap *heap = &vm->heap;
    size = round_up(size);
    kn_retire_run(heap);
    if (!find_run(heap, size, false) && !take_chunk(vm, size))
        return NULL;
    KilnObject *block = (KilnObject *)(heap->end -= size);
    *block = (KilnObject){&kn_blob_type, size_bits(size)};
    heap->used += size;
    kn_retire_run(heap);
    return block;
}

// In a buffer, a large block comes from the far end of the best fit, whose rest does not become the
// run. So the small blocks stay together, and do not break up the room that large ones need.
static KN_NOINLINE KilnObject *take_large(KilnVm *vm, size_t size) {
    Heap *heap = &vm->heap;
    kn_retire_run(heap);
    if (!make_room(vm, size))
        return NULL;
    KilnObject *block = (KilnObject *)(heap->end -= size);
    kn_retire_run(heap);
    return block;
}

// Only the header is filled in.
static inline KilnObject *take_block(KilnVm *vm, const void *type, size_t size) {
    Heap *heap = &vm->heap;
    KN_ASSERT(type && size >= sizeof(KilnObject));
    KN_ASSERT(!heap->marker.calling_out);
    if (KN_UNLIKELY(size > HEAP_MAX_SIZE))
        return NULL;
    size = round_up(size);
    bool allowed = !HEAP_STRESSED && heap->used + size <= heap->threshold;
    size_t bin = size / HEAP_GRANULE - 1;
    KilnObject *block;
    if (allowed && bin < HEAP_EXACT_CLASSES && heap->free[bin]) {
        block = (KilnObject *)heap->free[bin];
        KN_ASSERT(kn_block_size(block) == size);
        heap->free[bin] = heap->free[bin]->next;
    } else if (heap->fixed && bin >= HEAP_EXACT_CLASSES) {
        if (!(block = take_large(vm, size)))
            return NULL;
    } else {
        if ((!allowed || size > (size_t)(heap->end - heap->next)) && !make_room(vm, size))
            return NULL;
        KN_ASSERT(size <= (size_t)(heap->end - heap->next));
        block = (KilnObject *)heap->next;
        heap->next += size;
    }
    heap->used += size;
    *block = (KilnObject){type, size_bits(size)};
    return block;
}

#if KILN_OPTION_TRACING
void kn_observe_heap(KilnVm *vm, Observer *observer) {
    vm->heap.observer = observer;
    kn_move_threshold(&vm->heap, vm->heap.threshold);
}
#endif

KN_APART void *kn_try_allocate(KilnVm *vm, const void *type, size_t size) {
#if KILN_OPTION_TRACING
    if (KN_UNLIKELY(vm->heap.observer) && !vm->heap.observer->is_busy)
        return vm->heap.observer->allocate(vm, type, size);
#endif
    KilnObject *block = take_block(vm, type, size);
    if (block)
        memset(block + 1, 0, round_up(size) - sizeof *block);
    return block;
}

static KN_APART void *allocate_slowly(KilnVm *vm, const void *type, size_t size) {
    void *block = kn_try_allocate(vm, type, size);
    if (!block)
        kn_raise_memory_error(vm);
    if (size > BYTES_IN_A_STEP)
        kn_spend(vm, size / BYTES_IN_A_STEP);
    return (void *)kn_hold(vm, block);
}

KN_FLAT void *kn_allocate(KilnVm *vm, const void *type, size_t size) {
    bool can_hold = vm->arena_count + 1 < vm->arena->count;
    void *block = KN_LIKELY(can_hold) ? kn_allocate_quickly(vm, type, size) : NULL;
    if (KN_UNLIKELY(!block))
        return allocate_slowly(vm, type, size);
    vm->arena->items[vm->arena_count++] = block;
    return block;
}

void *kn_allocate_items(KilnVm *vm, const void *type, size_t head, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > HEAP_MAX_SIZE)
        kn_raise_memory_error(vm);
    return kn_allocate(vm, type, head + size);
}

Blob *kn_blob_new(KilnVm *vm, size_t size) {
    return kn_allocate_items(vm, &kn_blob_type, sizeof(Blob), size, 1);
}

Array *kn_array_new(KilnVm *vm, size_t count) {
    Array *array =
        KILN_OPTION_SPEED && count < HEAP_EXACT_CLASSES
            ? kn_allocate_inline(vm, &kn_array_type, sizeof(Array) + count * sizeof(KilnValue))
            : kn_allocate_items(vm, &kn_array_type, sizeof(Array), count, sizeof(KilnValue));
    array->count = count;
    return array;
}

void kn_shrink(KilnVm *vm, void *object, size_t size) {
    KN_ASSERT(size >= sizeof(KilnObject));
    Heap *heap = &vm->heap;
    size = round_up(size);
    if (size >= kn_block_size(object))
        return;
    size_t spare = kn_block_size(object) - size;
    char *tail = (char *)object + size;
    kn_header(object)->kn_bits -= size_bits(spare);
    heap->used -= spare;
    if (kn_has_flag(object, KN_MARKED)) {
        // The collector has yet to come by, and will free the tail.
        *(KilnObject *)tail = (KilnObject){.kn_bits = size_bits(spare)};
        Marker *marker = &heap->marker;
        marker->marked -= spare;
        for (Remainder *slice = marker->slices; slice < marker->slices + marker->slice_count;
             slice++) {
            const KilnValue *last = (const KilnValue *)tail;
            if ((const void *)slice->items > object && slice->items <= last &&
                slice->items + slice->count > last)
                slice->count = (size_t)(last - slice->items);
        }
    } else if (!HEAP_STRESSED && tail + spare == heap->next && !heap->marker.walked_chunk) {
        heap->next = tail;
    } else {
        kn_add_free(heap, tail, spare);
    }
}

// ---- The arena ----------------------------------------------------------------------------------

Array *kn_try_untraced_array(KilnVm *vm, size_t count) {
    Array *array =
        (Array *)take_block(vm, &kn_blob_type, sizeof(Array) + count * sizeof(KilnValue));
    if (array)
        array->count = count;
    return array;
}

void kn_arena_grow(KilnVm *vm) {
    KN_ASSERT(vm->arena_count == vm->arena->count);
    Array *arena = kn_try_untraced_array(vm, 2 * vm->arena_count);
    if (!arena) {
        vm->arena_count--;
        kn_raise_memory_error(vm);
    }
    memcpy(arena->items, vm->arena->items, vm->arena_count * sizeof(KilnValue));
    vm->arena = arena;
}

// ---- Opening and closing ------------------------------------------------------------------------

// The VM goes at the front of the buffer. The rest is chunks, more than one if a block could not
// state the size of it all.
static KilnVm *open_in_buffer(const KilnConfig *config) {
    size_t skip = -(uintptr_t)config->buffer % HEAP_GRANULE;
    size_t head = skip + round_up(sizeof(KilnVm));
    if (config->buffer_size < head)
        return NULL;
    KilnVm *vm = memset((char *)config->buffer + skip, 0, sizeof *vm);
    vm->heap.fixed = true;
    char *next = (char *)config->buffer + head;
    size_t left = (config->buffer_size - head) / HEAP_GRANULE * HEAP_GRANULE;
    while (left > sizeof(Chunk)) {
        size_t size = left - sizeof(Chunk) > HEAP_MAX_SIZE ? HEAP_MAX_SIZE : left - sizeof(Chunk);
        add_chunk(&vm->heap, (Chunk *)next, size);
        next += sizeof(Chunk) + size;
        left -= sizeof(Chunk) + size;
    }
    return vm;
}

static KilnVm *open_with_allocator(const KilnConfig *config) {
    KilnVm *vm = take_memory(config, sizeof *vm);
    return vm ? memset(vm, 0, sizeof *vm) : NULL;
}

KilnVm *kn_heap_open(const KilnConfig *config) {
    KilnVm *vm = config->buffer ? open_in_buffer(config) : open_with_allocator(config);
    if (!vm)
        return NULL;
    vm->config = *config;
    vm->heap.limit = vm->heap.fixed         ? vm->heap.capacity
                     : config->memory_limit ? config->memory_limit
                                            : SIZE_MAX;
    vm->heap.step = !config->collector_step               ? USUAL_STEP
                    : config->collector_step < LEAST_STEP ? LEAST_STEP
                                                          : config->collector_step;
    vm->heap.most_garbage = SIZE_MAX;
    kn_set_threshold(&vm->heap);
    vm->arena = kn_try_untraced_array(vm, FIRST_ARENA_COUNT);
    if (vm->arena)
        return vm;
    kn_heap_close(vm);
    return NULL;
}

static void release_all(KilnVm *vm, Chunk *chunk) {
    for (Chunk *next; chunk; chunk = next) {
        next = chunk->next;
        kn_release_chunk(vm, chunk);
    }
}

void kn_heap_close(KilnVm *vm) {
    if (vm->heap.fixed)
        return;
    release_all(vm, vm->heap.chunks);
    release_all(vm, vm->heap.sweep.chunks);
    KilnConfig config = vm->config;
    give_memory(&config, vm, sizeof *vm);
}
