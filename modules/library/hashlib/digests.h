// The compression functions. They are Kiln's own, so that a board can have them.
#ifndef KILN_DIGESTS_H
#define KILN_DIGESTS_H

#include <stdbool.h>
#include <stdint.h>

// An algorithm of 32-bit words uses the low halves of `words`.
typedef struct Algorithm {
    const char *name;
    void (*start)(uint64_t *words);
    void (*compress)(uint64_t *words, const uint8_t *block);
    uint8_t digest_size, block_size;
    bool little_endian;
} Algorithm;

extern const Algorithm kiln_digests[]; // it ends in one without a name

#endif
