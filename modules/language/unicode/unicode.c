// unicode: what the core asks about characters outside ASCII. It has no names of its own.
#include "code_table.h"

#include <kiln/unicode.h>

#include <stdlib.h>

enum { CASES = KILN_CASE_FOLDED + 1, LONGEST_FORM = 3 };

// What a range of characters have in common. A range starts at its entry of `trait_ranges`.
typedef struct {
    uint16_t properties;
    int32_t distances[CASES]; // to its form in each KilnCase
} Trait;

// A letter that becomes several in some case.
typedef struct {
    uint16_t code_point;
    uint16_t forms[CASES][LONGEST_FORM];
} Expansion;

#include "tables.inc"

static const Trait *trait_of(uint32_t code_point) {
    return &traits[entry_number(*SEARCH(trait_ranges, code_point))];
}

static unsigned properties(uint32_t code_point) {
    return trait_of(code_point)->properties;
}

static uint32_t simple_case(uint32_t code_point, KilnCase wanted) {
    return code_point + (uint32_t)trait_of(code_point)->distances[wanted];
}

static int compare_expansion(const void *code_point, const void *expansion) {
    return (int)*(const uint32_t *)code_point - ((const Expansion *)expansion)->code_point;
}

static void write_full_case(KilnWriter *out, uint32_t code_point, KilnCase wanted) {
    const Expansion *found =
        bsearch(&code_point, expansions, COUNT(expansions), sizeof *found, compare_expansion);
    if (!found)
        kiln_write_code_point(out, simple_case(code_point, wanted));
    for (size_t i = 0; found && i < LONGEST_FORM && found->forms[wanted][i]; i++)
        kiln_write_code_point(out, found->forms[wanted][i]);
}

static const KilnUnicode answers = {properties, simple_case, write_full_case};

KILN_MODULE(unicode, .unicode = &answers);
