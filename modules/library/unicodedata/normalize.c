// Decomposition and the four normal forms, by Unicode Standard Annex 15.
//
// Each of `decomposables` is a code point with its index into `tags`, which is 0 if the
// decomposition is canonical. Its `parts` run from its entry of `part_offsets` to the next.
#include "unicodedata.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t first, second, whole;
} Composition;

#include "normalize.inc"

typedef struct {
    const uint32_t *start, *end;
    unsigned tag;
} Parts;

static Parts parts_of(uint32_t code_point) {
    const uint32_t *entry = SEARCH(decomposables, code_point);
    if (entry_code_point(*entry) != code_point)
        return (Parts){parts, parts, 0};
    const uint16_t *offset = &part_offsets[entry - decomposables];
    return (Parts){parts + offset[0], parts + offset[1], entry_number(*entry)};
}

KilnValue unicodedata_decomposition(KilnVm *vm, void *state, const KilnArg *args) {
    Parts found = parts_of(unicodedata_character(vm, args[0].value));
    KilnWriter out;
    kiln_writer_open(vm, &out);
    if (found.tag)
        kiln_write_format(&out, "<%s>", tags[found.tag]);
    for (const uint32_t *part = found.start; part < found.end; part++) {
        kiln_write(&out, " ", out.size > 0);
        unicodedata_write_hex(&out, *part);
    }
    return kiln_writer_str(&out);
}

// ---- Normalizing --------------------------------------------------------------------------------

// A character of decomposed text. `position` keeps the sorting of marks stable.
typedef struct {
    uint32_t code_point : 24, combining : 8;
    uint32_t position;
} Unit;

// Returns `count` with the units of a character added. It stores them unless `units` is NULL.
static size_t decompose(uint32_t code_point, bool compatible, Unit *units, size_t count) {
    uint32_t letters[3];
    Parts found = parts_of(code_point);
    if (is_syllable(code_point)) {
        Syllable syllable = split_syllable(code_point);
        letters[0] = FIRST_LEAD + syllable.lead;
        letters[1] = FIRST_VOWEL + syllable.vowel;
        letters[2] = NO_TRAIL + syllable.trail;
        found = (Parts){letters, letters + (syllable.trail ? 3 : 2), 0};
    }
    if (found.start == found.end || (found.tag && !compatible)) {
        if (units)
            units[count] =
                (Unit){code_point, unicodedata_combining_class(code_point), (uint32_t)count};
        return count + 1;
    }
    for (const uint32_t *part = found.start; part < found.end; part++)
        count = decompose(*part, compatible, units, count);
    return count;
}

static size_t decompose_text(KilnVm *vm, KilnText text, bool compatible, Unit *units) {
    size_t count = 0;
    for (const char *next = text.data; next < text.data + text.size;) {
        kiln_safe_point(vm);
        count = decompose(kiln_read_code_point(&next), compatible, units, count);
        if (count > INT32_MAX / sizeof(Unit))
            kiln_raise(vm, &kiln_memory_error, "the text is too long to normalize");
    }
    return count;
}

static int compare_marks(const void *left, const void *right) {
    const Unit *a = left, *b = right;
    return a->combining != b->combining ? a->combining - b->combining
                                        : (int)a->position - (int)b->position;
}

static void order_marks(Unit *units, size_t count) {
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && units[end].combining;)
            end++;
        if (end - start > 1)
            qsort(units + start, end - start, sizeof *units, compare_marks);
    }
}

static int compare_pairs(const void *left, const void *right) {
    const Composition *a = left, *b = right;
    return a->first != b->first ? (int)a->first - (int)b->first : (int)a->second - (int)b->second;
}

// The character that two make, or 0.
static uint32_t composite(uint32_t first, uint32_t second) {
    if (first - FIRST_LEAD < LEADS && second - FIRST_VOWEL < VOWELS)
        return FIRST_SYLLABLE + ((first - FIRST_LEAD) * VOWELS + second - FIRST_VOWEL) * TRAILS;
    if (is_syllable(first) && !split_syllable(first).trail && second - NO_TRAIL - 1 < TRAILS - 1)
        return first + second - NO_TRAIL;
    const Composition *found = bsearch(&(Composition){first, second, 0}, compositions,
                                       COUNT(compositions), sizeof *found, compare_pairs);
    return found ? found->whole : 0;
}

static size_t compose(Unit *units, size_t count) {
    Unit *starter = NULL, *end = units;
    for (const Unit *unit = units; unit < units + count; unit++) {
        bool reaches = starter && (end - 1 == starter || end[-1].combining < unit->combining);
        uint32_t whole = reaches ? composite(starter->code_point, unit->code_point) : 0;
        if (whole) {
            starter->code_point = whole;
        } else {
            starter = unit->combining ? starter : end;
            *end++ = *unit;
        }
    }
    return (size_t)(end - units);
}

KilnValue unicodedata_normalize(KilnVm *vm, void *state, const KilnArg *args) {
    const char *form = args[0].as_string;
    bool compatible = strcmp(form, "NFKC") == 0 || strcmp(form, "NFKD") == 0;
    if (!compatible && strcmp(form, "NFC") != 0 && strcmp(form, "NFD") != 0)
        kiln_raise(vm, &kiln_value_error, "invalid normalization form");
    size_t count = decompose_text(vm, args[1].as_text, compatible, NULL);
    Unit *units = kiln_memory(vm, count * sizeof *units);
    decompose_text(vm, args[1].as_text, compatible, units);
    order_marks(units, count);
    if (strchr(form, 'C'))
        count = compose(units, count);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    for (size_t i = 0; i < count; i++)
        kiln_write_code_point(&out, units[i].code_point);
    return kiln_writer_str(&out);
}
