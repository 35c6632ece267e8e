// What the core asks about characters, beyond kiln/unicode.h.
#ifndef KILN_OBJECT_UNICODE_H
#define KILN_OBJECT_UNICODE_H

#include "text/str.h"

unsigned kn_ascii_properties(uint32_t character);
// Whether repr() shows a character outside ASCII as it is. This never raises.
bool kn_is_shown(KilnVm *vm, uint32_t code_point);

// An identifier in NFKC. It needs `unicodedata` only if that could be different.
const Str *kn_normalize_name(KilnVm *vm, const Str *name);

// These two ask about a code point if `unicode` is set, and else about a byte.
KN_INLINE bool kn_is_blank(uint32_t character, bool unicode) {
    if (character > ' ' && character < 0x80)
        return false;
    return character == ' ' || character - '\t' <= '\r' - '\t' ||
           (unicode && kiln_is_whitespace(character));
}

KN_INLINE bool kn_is_line_break(uint32_t character, bool unicode) {
    if (character == '\n' || character == '\r')
        return true;
    return unicode && (character == '\v' || character == '\f' || character - 0x1C <= 2 ||
                       character == 0x85 || character == 0x2028 || character == 0x2029);
}

#endif
