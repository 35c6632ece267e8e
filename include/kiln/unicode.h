// Characters: reading and writing them, and what Unicode says of them.
//
// The core knows ASCII and whitespace. The rest is in the module `unicode`, which a product for a
// board may leave out: a question that needs it is then a NotImplementedError.
#ifndef KILN_UNICODE_H
#define KILN_UNICODE_H

#include <kiln/module.h>

#ifdef __cplusplus
extern "C" {
#endif

// Reads a character of a str's text, and steps past it.
uint32_t kiln_read_code_point(const char **text);
// Writes a code point up to U+10FFFF as a str holds it: in UTF-8, even if it is a surrogate.
void kiln_write_code_point(KilnWriter *out, uint32_t code_point);

// Convert between the index of a character in a str and its offset in the str's text. Either may
// be the end, and neither is checked. Nearby places are quick to find one after another.
size_t kiln_str_offset(KilnVm *vm, KilnValue str, size_t index);
size_t kiln_str_index(KilnVm *vm, KilnValue value, size_t offset);
// The part of a str between two such offsets.
KilnValue kiln_substring(KilnVm *vm, KilnValue str, size_t start, size_t end);

// Most of these are what the method of str of that name asks.
enum {
    KILN_IS_ALPHA = 1 << 0,
    KILN_IS_DECIMAL = 1 << 1,
    KILN_IS_DIGIT = 1 << 2,
    KILN_IS_NUMERIC = 1 << 3,
    KILN_IS_LOWER = 1 << 4,
    KILN_IS_UPPER = 1 << 5,
    KILN_IS_TITLE = 1 << 6, // neither of those, as the digraph U+01C5 is
    KILN_IS_CASE_IGNORABLE = 1 << 7,
    KILN_IS_PRINTABLE = 1 << 8,
    KILN_IS_NAME_START = 1 << 9,
    KILN_IS_NAME_PART = 1 << 10,
    KILN_IS_UNSTABLE = 1 << 11, // text that holds it may change when it is normalized to NFKC
};

typedef enum KilnCase {
    KILN_CASE_LOWER,
    KILN_CASE_UPPER,
    KILN_CASE_TITLE,
    KILN_CASE_FOLDED,
} KilnCase;

bool kiln_is_whitespace(uint32_t code_point);
unsigned kiln_character_properties(KilnVm *vm, uint32_t code_point);
// Unicode's one-to-one mapping, which leaves alone a letter that would become several.
uint32_t kiln_simple_case(KilnVm *vm, uint32_t code_point, KilnCase wanted);
// The character of "\N{name}", or -1 if there is none. It needs `unicodedata` to be linked.
int32_t kiln_character_named(KilnVm *vm, KilnValue name);

// How a module answers for what is outside ASCII: KilnModule.unicode.
struct KilnUnicode {
    unsigned (*properties)(uint32_t code_point);
    uint32_t (*simple_case)(uint32_t code_point, KilnCase wanted);
    void (*write_full_case)(KilnWriter *out, uint32_t code_point, KilnCase wanted);
};

#ifdef __cplusplus
}
#endif
#endif
