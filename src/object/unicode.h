// What Unicode says of a code point. Every question of property or case is answered here.
//
// The tables follow Unicode 14 and cover part of it: see unicode.c. Whitespace, line breaks,
// controls, format characters, surrogates and private use are complete.
#ifndef KILN_UNICODE_H
#define KILN_UNICODE_H

#include "object/str.h"

enum {
    IS_ALPHA = 1,
    IS_DECIMAL = 2,
    IS_DIGIT = 4,
    IS_NUMERIC = 8,
    IS_LOWER = 16,
    IS_UPPER = 32,
    IS_CASE_IGNORABLE = 64,
    IS_PRINTABLE = 128,
    IS_NAME_START = 256,
    IS_NAME_PART = 512,
    IS_UNCOVERED = 1024, // then it counts as printable and as fit for a name, and no more is known
    IS_CASED = IS_LOWER | IS_UPPER,
};

typedef enum Case { CASE_LOWER, CASE_UPPER, CASE_TITLE, CASE_FOLDED, CASE_COUNT } Case;

unsigned kn_ascii_properties(uint32_t character);
unsigned kn_properties(uint32_t code_point);
// Likewise, but an uncovered code point is a NotImplementedError.
unsigned kn_known_properties(KilnVm *vm, uint32_t code_point);

// Writes the form, of up to three code points, of a cased code point outside ASCII.
void kn_write_in_case(KilnWriter *out, uint32_t code_point, Case wanted);

// These two ask about a code point if `unicode` is set, and else about a byte.
static inline bool kn_is_blank(uint32_t character, bool unicode) {
    if (character > ' ' && character < 0x80)
        return false;
    return character == ' ' || character - '\t' <= '\r' - '\t' ||
           (unicode && kn_is_whitespace(character));
}

static inline bool kn_is_line_break(uint32_t character, bool unicode) {
    if (character == '\n' || character == '\r')
        return true;
    return unicode && (character == '\v' || character == '\f' || character - 0x1C <= 2 ||
                       character == 0x85 || character == 0x2028 || character == 0x2029);
}

#endif
