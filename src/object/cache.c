#include "object/cache.h"

#include "object/module.h"

#include <string.h>

enum { FIRST_ENTRIES = KN_64_BIT ? 128 : 16, MOST_ENTRIES = 2048, HEAP_SHARE = 32 };
// Another hash loses every entry, so it is tried only after this many more misses for each.
enum { PATIENCE = 6 };

// Stands in for the cache of a VM that has none. It matches nothing.
static const CacheEntry no_cache;

static size_t entry_count(const KilnVm *vm) {
    return vm->cache == &no_cache ? 0 : vm->cache_mask / sizeof(CacheEntry) + 1;
}

void kn_cache_store(KilnVm *vm, const void *key, const Str *name, CacheQuestion question,
                    uintptr_t how, const void *what) {
    if (vm->cache == &no_cache) {
        vm->cache_misses++;
        return;
    }
    CacheEntry *entry = kn_cache_entry(vm, key, (uintptr_t)name + question);
    vm->cache_misses += entry->key != NULL;
    *entry = (CacheEntry){key, (uintptr_t)name + question, how, what};
}

// The cache doubles when its entries have been displaced twice over, up to a share of a fixed heap.
static KN_APART void enlarge(KilnVm *vm) {
    size_t count = entry_count(vm);
    vm->cache_misses = (uint32_t) - (PATIENCE * count);
    vm->cache_factor = (vm->cache_factor + 0x9E3779B1U) | 1;
    size_t wanted = count ? 2 * count : FIRST_ENTRIES;
    size_t allowed =
        vm->heap.fixed ? vm->heap.capacity / HEAP_SHARE / sizeof(CacheEntry) : SIZE_MAX;
    while (wanted > allowed || wanted > MOST_ENTRIES)
        wanted /= 2;
    // Asking a heap that is nearly full would force a collection each time.
    size_t size = sizeof(Blob) + wanted * sizeof(CacheEntry);
    if (wanted <= count || (vm->heap.fixed && kiln_heap_free(vm) < 2 * size))
        return;
    Blob *blob = kn_try_allocate(vm, &kn_blob_type, size);
    if (blob) {
        vm->cache = (CacheEntry *)blob->data;
        vm->cache_misses = 0;
        KN_ASSERT((wanted & (wanted - 1)) == 0);
        vm->cache_mask = (wanted - 1) * sizeof(CacheEntry);
    }
}

void kn_cache_tend(KilnVm *vm) {
    int32_t most = 2 * (int32_t)(vm->cache_mask / sizeof(CacheEntry)) + 16;
    if (KN_UNLIKELY((int32_t)vm->cache_misses > most))
        enlarge(vm);
}

static void clear_sites(const KilnVm *vm) {
    const Module *module = vm->has_sites ? vm->roots.owners : NULL;
    for (; module; module = kn_next_owner(module))
        for (size_t i = 0; i < module->unit->site_count; i++)
            kn_sites(module)[i].key = NULL;
}

void kn_cache_clear(KilnVm *vm) {
    clear_sites(vm);
    if (vm->cache != &no_cache)
        memset(vm->cache, 0, entry_count(vm) * sizeof(CacheEntry));
}

static bool depends_on(const CacheEntry *entry, const KilnType *class, const Str *name) {
    // With no owner, the key may be a table of members, which is no object.
    if ((entry->question & ASK_OTHER) == ASK_LOOKUP && !entry->how)
        return entry->question == (uintptr_t)name + ASK_LOOKUP;
    KilnValue key = entry->key;
    if (kn_is_static(key))
        return false;
    if (kn_is(key, &kn_shape_type))
        key = kiln_value(((const Shape *)key)->type);
    return kn_is_type(key) && kn_is_subtype(kn_as_type(key), class);
}

void kn_cache_forget(KilnVm *vm, const KilnType *class, const Str *name) {
    clear_sites(vm);
    for (CacheEntry *entry = vm->cache, *end = entry + entry_count(vm); entry < end; entry++)
        if (entry->key && depends_on(entry, class, name))
            *entry = (CacheEntry){0};
}

void kn_cache_drop(KilnVm *vm) {
    vm->cache = (CacheEntry *)&no_cache;
    vm->cache_mask = 0;
    vm->cache_misses = 0;
}

void kn_cache_mark(KilnVm *vm) {
    if (vm->cache && vm->cache != &no_cache)
        kiln_mark(vm, kiln_value((char *)vm->cache - offsetof(Blob, data)));
}
