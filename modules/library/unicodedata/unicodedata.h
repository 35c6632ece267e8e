// What the files of unicodedata share.
#ifndef KILN_UNICODEDATA_H
#define KILN_UNICODEDATA_H

#include "code_table.h"

#include <kiln/unicode.h>

// A Hangul syllable is a leading consonant, a vowel and perhaps a trailing consonant. Its code
// point, name and decomposition are computed from them, by section 3.12 of the standard.
enum {
    FIRST_SYLLABLE = 0xAC00,
    FIRST_LEAD = 0x1100,
    FIRST_VOWEL = 0x1161,
    NO_TRAIL = 0x11A7,
    LEADS = 19,
    VOWELS = 21,
    TRAILS = 28,
    SYLLABLES = LEADS * VOWELS * TRAILS,
};

typedef struct Syllable {
    uint32_t lead, vowel, trail;
} Syllable;

static inline bool is_syllable(uint32_t code_point) {
    return code_point - FIRST_SYLLABLE < SYLLABLES;
}

static inline Syllable split_syllable(uint32_t code_point) {
    uint32_t index = code_point - FIRST_SYLLABLE;
    return (Syllable){index / TRAILS / VOWELS, index / TRAILS % VOWELS, index % TRAILS};
}

// The code point of a str of length 1.
uint32_t unicodedata_character(KilnVm *vm, KilnValue str);
unsigned unicodedata_combining_class(uint32_t code_point);
// Writes a code point as the standard does: in four or more digits, with capitals.
void unicodedata_write_hex(KilnWriter *out, uint32_t code_point);

KilnValue unicodedata_name(KilnVm *vm, void *state, const KilnArg *args);
KilnValue unicodedata_lookup(KilnVm *vm, void *state, const KilnArg *args);
KilnValue unicodedata_named(KilnVm *vm, void *state, const KilnArg *args);
KilnValue unicodedata_decomposition(KilnVm *vm, void *state, const KilnArg *args);
KilnValue unicodedata_normalize(KilnVm *vm, void *state, const KilnArg *args);

#endif
