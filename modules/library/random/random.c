// The Mersenne Twister MT19937, of Matsumoto and Nishimura, seeded from an array as theirs is.
#include <kiln/module.h>
#include <kiln/port.h>

enum { SIZE = 624, SHIFT = 397 };

// The bytes of a seed, and the most that a port gives at once.
enum { SEED_SIZE = 32, MOST_ENTROPY = 256 };

typedef struct Twister {
    KilnObject base;
    uint32_t words[SIZE], position;
} Twister;

static uint32_t next_word(Twister *self) {
    uint32_t *words = self->words;
    if (self->position >= SIZE) {
        for (int i = 0; i < SIZE; i++) {
            uint32_t joined = (words[i] & 0x80000000) | (words[(i + 1) % SIZE] & 0x7FFFFFFF);
            words[i] = words[(i + SHIFT) % SIZE] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DF : 0);
        }
        self->position = 0;
    }
    uint32_t word = words[self->position++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word ^ word >> 18;
}

static uint32_t spread(uint32_t word) {
    return word ^ word >> 30;
}

static KilnValue twister_seed(KilnVm *vm, void *object, const KilnArg *args) {
    uint32_t *words = ((Twister *)object)->words;
    KilnValues key = kiln_to_values(vm, args[0].value);
    if (!key.count)
        kiln_raise(vm, &kiln_value_error, "the key is empty");
    words[0] = 19650218;
    for (uint32_t i = 1; i < SIZE; i++)
        words[i] = 1812433253 * spread(words[i - 1]) + i;
    size_t mixing = key.count > SIZE ? key.count : SIZE;
    for (size_t turn = 0, i = 1; turn < mixing + SIZE - 1; turn++) {
        size_t at = turn % key.count;
        words[i] = turn < mixing ? (words[i] ^ spread(words[i - 1]) * 1664525) +
                                       (uint32_t)kiln_to_int(vm, key.items[at]) + (uint32_t)at
                                 : (words[i] ^ spread(words[i - 1]) * 1566083941) - (uint32_t)i;
        if (++i == SIZE) {
            words[0] = words[SIZE - 1];
            i = 1;
        }
    }
    words[0] = 0x80000000;
    ((Twister *)object)->position = SIZE;
    return KILN_NONE;
}

static KilnValue twister_random(KilnVm *vm, void *object, const KilnArg *args) {
    uint32_t high = next_word(object) >> 5, low = next_word(object) >> 6;
    return kiln_float(vm, (high * 0x1p26 + low) * 0x1p-53);
}

static int64_t checked_bit_count(KilnVm *vm, int64_t count) {
    if (count < 0)
        kiln_raise(vm, &kiln_value_error, "number of bits must be non-negative");
    if (count > INT32_MAX)
        kiln_raise(vm, &kiln_overflow_error, "too many bits");
    return count;
}

static KilnValue twister_bits(KilnVm *vm, void *object, const KilnArg *args) {
    int64_t count = checked_bit_count(vm, args[0].as_int);
    if (count <= 32)
        return kiln_int(vm, count ? next_word(object) >> (32 - count) : 0);
    size_t size = (size_t)(count + 31) / 32 * 4;
    uint8_t *bytes = kiln_memory(vm, size);
    for (uint8_t *to = bytes; count > 0; count -= 32) {
        uint32_t word = next_word(object) >> (count < 32 ? 32 - count : 0);
        for (int i = 0; i < 4; i++)
            *to++ = (uint8_t)(word >> 8 * i);
    }
    return kiln_int_from_bytes(vm, bytes, size, true, false);
}

static KilnValue get_state(KilnVm *vm, void *object) {
    const Twister *self = object;
    KilnValue list = kiln_list(vm, 0, NULL);
    for (int i = 0; i <= SIZE; i++)
        kiln_append(vm, list, kiln_int(vm, i < SIZE ? self->words[i] : self->position));
    return list;
}

static void set_state(KilnVm *vm, void *object, KilnValue value) {
    Twister *self = object;
    KilnValues state = kiln_items(vm, kiln_to_object(vm, value, &kiln_tuple_type));
    if (state.count != SIZE + 1 || (uint64_t)kiln_to_int(vm, state.items[SIZE]) > SIZE)
        kiln_raise(vm, &kiln_value_error, "invalid state");
    for (int i = 0; i < SIZE; i++)
        kiln_to_int(vm, state.items[i]); // so that a bad one changes nothing
    for (int i = 0; i < SIZE; i++)
        self->words[i] = (uint32_t)kiln_to_int(vm, state.items[i]);
    self->position = (uint32_t)kiln_to_int(vm, state.items[SIZE]);
}

static KilnValue twister_new(KilnVm *vm, void *type, const KilnArg *args) {
    return kiln_value(kiln_new(vm, type));
}

// clang-format off
static KILN_TYPE(twister_type, "random._Twister", Twister,
    .members = KILN_MEMBERS(
        KILN_METHOD("random", twister_random),
        KILN_METHOD("getrandbits", twister_bits, KILN_INT("k")),
        KILN_METHOD("_seed_with", twister_seed, KILN_ANY("words")),
        KILN_METHOD("__new__", twister_new, KILN_REST("args"), KILN_REST_KEYWORDS("keywords")),
        KILN_PROPERTY("_state", get_state, set_state)));
// clang-format on

// ---- Entropy ------------------------------------------------------------------------------------

KILN_WEAK(kiln_port_entropy);

// The clock is all that some ports have.
static KilnValue new_seed(KilnVm *vm, void *state, const KilnArg *args) {
    uint64_t words[SEED_SIZE / sizeof(uint64_t)] = {0};
    if (&kiln_port_entropy)
        kiln_port_entropy(words, sizeof words, false);
    words[0] ^= kiln_port_monotonic_ns();
    return kiln_int_from_bytes(vm, (const uint8_t *)words, sizeof words, true, false);
}

static KilnValue secret_bits(KilnVm *vm, void *state, const KilnArg *args) {
    int64_t count = checked_bit_count(vm, args[0].as_int);
    size_t size = (size_t)(count + 7) / 8;
    uint8_t *bytes = kiln_memory(vm, size);
    for (size_t at = 0; at < size; at += MOST_ENTROPY) {
        size_t part = size - at < MOST_ENTROPY ? size - at : MOST_ENTROPY;
        if (!&kiln_port_entropy || !kiln_port_entropy(bytes + at, part, true))
            kiln_raise(vm, &kiln_not_implemented_error,
                       "this board has no source of randomness that is fit for secrets");
        kiln_safe_point(vm);
    }
    if (count % 8)
        bytes[size - 1] >>= 8 - count % 8;
    return kiln_int_from_bytes(vm, bytes, size, true, false);
}

// clang-format off
KILN_MODULE(random, .members = KILN_MEMBERS(
    KILN_CLASS(twister_type),
    KILN_FUNCTION("_new_seed", new_seed),
    KILN_FUNCTION("_secret_bits", secret_bits, KILN_INT("k"))));
// clang-format on
