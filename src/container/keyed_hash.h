// What keeps a dict or a set quick when its keys were chosen to collide.
//
// Ordinary hashes are fixed, so that ROM can hold them and numbers hash as in CPython. A table
// whose `seed` is 0 has every key within a short probe of its start, so a search may give up after
// that. When a key would lie further, the table takes a secret seed, and each *plain* key then
// starts from a keyed hash of its contents. A key is plain if its `==` is that of int, float, str,
// bytes, tuple, frozenset or object, and its items are plain too, as deep as they go.
//
// Any other key may equal a plain one with only its ordinary hash to show for it. So it still
// starts from that; a search for a plain key tries both starts; and a search for another looks
// everywhere. It is thus always safe to take a key for one that is not plain, as happens to one
// that is nested too deeply for the C stack.
#ifndef KILN_KEYED_HASH_H
#define KILN_KEYED_HASH_H

#include "object/object.h"

// A seed that only says that some key, which is not plain, lies far from its start.
enum { SEED_CROWDED = 1 };

KN_INLINE bool kn_is_keyed(uint32_t seed) {
    return seed > SEED_CROWDED;
}

// These are the same on every target, and neither raise nor run Python. The second is 0 for a key
// that is not plain, and for a seed that is not keyed.
uint32_t kn_keyed_text(const char *text, size_t size, uint32_t seed);
uint32_t kn_keyed_hash(KilnVm *vm, KilnValue key, uint32_t seed);

uint32_t kn_new_seed(KilnVm *vm);

// Notes that `key` lies too far from its start. Returns whether the seed has become keyed, so that
// every key must be placed afresh.
bool kn_note_crowding(KilnVm *vm, uint32_t *seed, KilnValue key);

#endif
