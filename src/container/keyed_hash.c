#include "container/keyed_hash.h"

#include "container/set_table.h"
#include "number/bigint.h"
#include "object/class.h"

#include <math.h>

// The state is secret, and each bit of a word reaches all of it before the next word comes. The
// result is never 0.
static KN_NOINLINE uint32_t absorb(uint32_t state, uint32_t word, uint32_t seed) {
    state ^= word;
    state = (state ^ state >> 16) * 0x7FEB352DU;
    state = ((state ^ state >> 15) + seed) * 0x846CA68BU;
    state ^= state >> 16;
    return state + !state;
}

uint32_t kn_keyed_text(const char *text, size_t size, uint32_t seed) {
    uint32_t state = seed;
    for (size_t i = 0; i < size; i++)
        state = absorb(state, (uint8_t)text[i], seed);
    return state;
}

static uint32_t hash_int(KilnValue value, uint32_t seed) {
    IntView view;
    kn_int_view(&view, value);
    uint32_t state = absorb(seed, view.negative, seed);
    for (size_t i = 0; i < view.count; i++)
        state = absorb(state, view.digits[i], seed);
    return state;
}

// A whole number gives the digits that the equal int has.
static uint32_t hash_float(double number, uint32_t seed) {
    if (isinf(number) || number != floor(number))
        return isnan(number) ? 0 : kn_keyed_text((const char *)&number, sizeof number, seed);
    uint32_t state = absorb(seed, number < 0, seed);
    while (number != 0) {
        state = absorb(state, (uint32_t)fmod(fabs(number), 0x1p32), seed);
        number = floor(fabs(number) * 0x1p-32);
    }
    return state;
}

// A set's items count in any order.
static uint32_t hash_items(KilnVm *vm, const Array *items, bool ordered, uint32_t seed) {
    if ((uintptr_t)__builtin_frame_address(0) < vm->stack_limit)
        return 0;
    uint32_t sum = 0;
    for (size_t i = 0; i < items->count; i++) {
        if (!items->items[i])
            continue;
        uint32_t hash = kn_keyed_hash(vm, items->items[i], seed);
        if (!hash)
            return 0;
        sum += absorb(hash, ordered ? (uint32_t)i : 0, seed);
    }
    return absorb(sum, 0, seed);
}

// It is remembered, as its ordinary hash is: a small nest of sets may hold one set a vast number of
// times.
static uint32_t hash_frozenset(KilnVm *vm, const Set *set, uint32_t seed) {
    if (!set->count)
        return absorb(0, 0, seed);
    SetTrailer *trailer = kn_set_trailer(set->slots);
    if (trailer->hashed_with != seed || !trailer->keyed_hash) {
        trailer->keyed_hash = hash_items(vm, set->slots, false, seed);
        trailer->hashed_with = seed;
    }
    return trailer->keyed_hash;
}

uint32_t kn_keyed_hash(KilnVm *vm, KilnValue key, uint32_t seed) {
    if (!kn_is_keyed(seed))
        return 0;
    const KilnType *kind = kn_lookup(vm, kn_type_of(key), SYM(__eq__)).owner;
    if (kind == &kiln_str_type || kind == &kiln_bytes_type)
        return kn_keyed_text(kn_as_str(key)->text, kn_as_str(key)->size, seed);
    if (kind == &kiln_int_type || kind == &kiln_bool_type)
        return hash_int(key, seed);
    if (kind == &kiln_float_type)
        return hash_float(kn_float_value(key), seed);
    if (kind == &kiln_object_type)
        return absorb(seed, (uint32_t)kn_address_hash(key), seed);
    if (kind == &kiln_tuple_type)
        return hash_items(vm, kn_as_tuple(key), true, seed);
    return kind == &kn_frozenset_type ? hash_frozenset(vm, kn_as_set(key), seed) : 0;
}

KILN_WEAK(kiln_port_entropy);

uint32_t kn_new_seed(KilnVm *vm) {
    uint32_t noise = 0;
    if (&kiln_port_entropy)
        kiln_port_entropy(&noise, sizeof noise, false);
    return absorb((uint32_t)kiln_port_monotonic_ns(), (uint32_t)(uintptr_t)vm, noise) | 2;
}

bool kn_note_crowding(KilnVm *vm, uint32_t *seed, KilnValue key) {
    if (kn_is_keyed(*seed))
        return false;
    *seed = kn_keyed_hash(vm, key, UINT32_MAX) ? kn_new_seed(vm) : SEED_CROWDED;
    return kn_is_keyed(*seed);
}
