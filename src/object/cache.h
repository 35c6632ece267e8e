// The VM's one lookup cache, direct-mapped by a key and a symbol.
//
// It holds its pointers weakly, so it is emptied before every sweep. When a class changes, it
// forgets at least all that depends on that class.
// A VM has none until it has missed a few times, and then one that suits the size of its heap. Two
// busy entries may fall in one place, by the luck of their addresses. So a cache that cannot grow
// and keeps missing tries another hash.
#ifndef KILN_CACHE_H
#define KILN_CACHE_H

#include "object/object.h"

// What an entry answers. The question goes in the low bits of the symbol's address.
typedef enum CacheQuestion {
    ASK_GET,    // key: an object's shape or C type; or a Module, for what it does not bind
    ASK_SET,    // key: a shape
    ASK_LOOKUP, // key: a type, whose MRO is searched; or a table of members
    ASK_OTHER,  // key: a class, for its `__init__`; or a Unit, for its module
} CacheQuestion;

// How to get or set an attribute. Any greater `how` is the byte offset of its slot in the object.
enum {
    CACHE_SLOW,     // by the general path
    CACHE_OVERFLOW, // `what` is its position in the object's overflow array
    CACHE_METHOD,   // `what` is a function or a native method, which takes the object as `self`
    CACHE_VALUE,    // `what` is where the class keeps it
    CACHE_PROPERTY, // `what` is the function that gets it
    CACHE_MEMBER,   // `what` is a C field or property
    CACHE_LAST_KIND = CACHE_MEMBER,
};

// The `how` of a class's ASK_OTHER, if kn_bare_instance() can make its instances.
enum { CACHE_BARE_INSTANCES = 1 };

struct CacheEntry {
    const void *key;
    uintptr_t question;
    uintptr_t how;
    const void *what; // for setting a slot, the shape that the object has afterwards
};

// Accelerated code has entries of its own besides, each for one place in it. They are in its
// module, and their keys are cleared whenever the cache forgets anything.
typedef struct Site {
    const void *key;
    union {
        struct {
            uintptr_t how;
            const void *what;
        };
        uint8_t slots[8]; // where several attributes are, in words
        struct {          // a function's tally: see accelerator/accelerator.h
            uint32_t credit;
            uint16_t debt, rest;
        };
    };
} Site;

KN_TINY CacheEntry *kn_cache_entry(const KilnVm *vm, const void *key, uintptr_t question) {
    // The high bits of the product depend on every bit of both addresses. Keys lie close together,
    // and so do symbols, so the shift keeps the differences of the two from cancelling.
    uint32_t hash = (uint32_t)((uintptr_t)key ^ question << 11) * vm->cache_factor;
    return (CacheEntry *)((char *)vm->cache + (hash >> 16 & vm->cache_mask));
}

KN_INLINE const CacheEntry *kn_cache_find(const KilnVm *vm, const void *key, const Str *name,
                                          CacheQuestion question) {
    const CacheEntry *entry = kn_cache_entry(vm, key, (uintptr_t)name + question);
    return entry->key == key && entry->question == (uintptr_t)name + question ? entry : NULL;
}

// Never allocates.
void kn_cache_store(KilnVm *vm, const void *key, const Str *name, CacheQuestion question,
                    uintptr_t how, const void *what);
// Makes or enlarges the cache if it has been missing. This may collect, but does not raise.
void kn_cache_tend(KilnVm *vm);
void kn_cache_clear(KilnVm *vm);
// Forgets where a class, its subclasses and their instances have anything, and that anything lacks
// `name`, which may be NULL.
void kn_cache_forget(KilnVm *vm, const KilnType *class, const Str *name);
void kn_cache_drop(KilnVm *vm);
void kn_cache_mark(KilnVm *vm);

#endif
