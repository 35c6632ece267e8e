// Sets of characters: what is in one, and how one is built.
#include "parser.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_CASED = 0x1E943 };

// Letters that equal another when case is ignored, which takes more than simple case mappings to
// see, or which are all that an ASCII letter has outside ASCII.
static const struct {
    uint16_t letter, folded;
} kin[] = {{0x130, 'i'},    {0x131, 'i'},    {0x17F, 's'},    {0x212A, 'k'},
           {0x1FD3, 0x390}, {0x1FE3, 0x3B0}, {0xFB05, 0xFB06}};

bool re_is_word(KilnVm *vm, uint32_t character, bool unicode) {
    if (character < 0x80)
        return re_is_letter((int)character) || re_is_digit((int)character) || character == '_';
    return unicode &&
           (kiln_character_properties(vm, character) & (KILN_IS_ALPHA | KILN_IS_NUMERIC));
}

uint32_t re_fold(KilnVm *vm, uint32_t character, Folding folding) {
    if (character < 0x80 || folding != FOLD_UNICODE)
        return folding && character - 'A' < 26 ? character | 0x20 : character;
    for (size_t i = 0; i < sizeof kin / sizeof *kin; i++)
        if (kin[i].letter == character)
            return kin[i].folded;
    return kiln_simple_case(vm, kiln_simple_case(vm, character, KILN_CASE_UPPER), KILN_CASE_LOWER);
}

static bool is_of_class(KilnVm *vm, unsigned class, uint32_t character, bool unicode) {
    if (class == CLASS_WORD)
        return re_is_word(vm, character, unicode);
    if (class == CLASS_SPACE)
        return unicode ? kiln_is_whitespace(character) : character == ' ' || character - '\t' < 5;
    return (unicode || character < 0x80) &&
           (kiln_character_properties(vm, character) & KILN_IS_DECIMAL);
}

static bool is_in_ranges(const Set *set, uint32_t character) {
    size_t low = 0, high = (size_t)set->head.operand;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (character > set->ranges[middle].last)
            low = middle + 1;
        else if (character < set->ranges[middle].first)
            high = middle;
        else
            return true;
    }
    return false;
}

bool re_set_has(KilnVm *vm, const Set *set, uint32_t character) {
    bool found = is_in_ranges(set, character) ||
                 (set->folded && is_in_ranges(set, re_fold(vm, character, FOLD_UNICODE)));
    for (unsigned class = CLASS_DIGIT; !found && class <= set->classes; class <<= 2) {
        if (set->classes & 3 * class)
            found = set->classes &
                    (is_of_class(vm, class, character, set->unicode) ? class : 2 * class);
    }
    return found != set->negated;
}

// ---- Building -----------------------------------------------------------------------------------

static Set *set_of(const SetBuilder *builder) {
    return (void *)(builder->code->data + builder->start);
}

Folding re_folding(unsigned flags) {
    return !(flags & FLAG_IGNORECASE) ? FOLD_NOTHING
           : flags & FLAG_UNICODE     ? FOLD_UNICODE
                                      : FOLD_ASCII;
}

SetBuilder re_set_open(KilnWriter *code, unsigned flags, bool is_str) {
    SetBuilder builder = {code, code->size, re_folding(flags), is_str};
    kiln_write(code, &(Set){{OP_SET, 0, 0}, .unicode = flags & FLAG_UNICODE}, sizeof(Set));
    return builder;
}

static void append_range(const SetBuilder *builder, uint32_t first, uint32_t last) {
    kiln_write(builder->code, &(Range){first, last}, sizeof(Range));
    set_of(builder)->head.operand++;
}

// An ASCII letter is listed in all its forms, so that it needs no tables. Any other is listed with
// its folded form, and the subject's characters are folded too.
static void add_other_cases(const SetBuilder *builder, uint32_t character) {
    uint32_t folded = re_fold(builder->code->vm, character, builder->folding);
    if (!re_is_letter((int)folded)) {
        if (folded != character)
            append_range(builder, folded, folded);
        return;
    }
    append_range(builder, folded, folded);
    append_range(builder, folded ^ 0x20, folded ^ 0x20);
    for (size_t i = 0; builder->folding == FOLD_UNICODE && i < sizeof kin / sizeof *kin; i++)
        if (kin[i].folded == folded)
            append_range(builder, kin[i].letter, kin[i].letter);
}

void re_set_add(const SetBuilder *builder, uint32_t first, uint32_t last) {
    append_range(builder, first, last);
    if (builder->folding == FOLD_NOTHING)
        return;
    kiln_safe_point(builder->code->vm);
    set_of(builder)->folded |= builder->folding == FOLD_UNICODE && last >= 0x80;
    uint32_t last_cased = builder->folding == FOLD_UNICODE ? LAST_CASED : 'z';
    for (uint32_t character = first; character <= last && character <= last_cased; character++)
        add_other_cases(builder, character);
}

static int compare_ranges(const void *left, const void *right) {
    return (int)((const Range *)left)->first - (int)((const Range *)right)->first;
}

static void merge_ranges(Set *set) {
    qsort(set->ranges, (size_t)set->head.operand, sizeof(Range), compare_ranges);
    Range *end = set->ranges;
    for (const Range *range = set->ranges; range < set->ranges + set->head.operand; range++) {
        if (end == set->ranges || range->first > end[-1].last + 1)
            *end++ = *range;
        else if (range->last > end[-1].last)
            end[-1].last = range->last;
    }
    set->head.operand = (int32_t)(end - set->ranges);
}

void re_set_close(const SetBuilder *builder, unsigned classes, bool negated) {
    KilnVm *vm = builder->code->vm;
    Set *set = set_of(builder);
    set->classes = (uint8_t)classes;
    set->negated = negated;
    merge_ranges(set);
    int32_t count = set->head.operand;
    bool wide_ranges = count && set->ranges[count - 1].last >= 0x80;
    set->head.mode = builder->is_str && (wide_ranges || (classes && set->unicode));
    for (unsigned byte = 0; byte < (set->head.mode ? 0x80 : 0x100); byte++)
        if (re_set_has(vm, set, byte))
            re_add_bit(set->bits, byte);
    if (!set->head.mode)
        set->head.operand = 0;
    builder->code->size = builder->start + re_set_size(set);
}

// Reads a character, or else a class and returns its bit.
static unsigned read_member(Reader *reader, uint32_t *character) {
    bool escaped = re_accept(reader, '\\');
    unsigned class = escaped ? re_read_class(reader) : 0;
    if (!class)
        *character = escaped ? re_read_escaped_character(reader) : re_take(reader);
    return class;
}

void re_parse_set(Reader *reader, KilnWriter *code, unsigned flags) {
    const char *bracket = reader->at - 1;
    SetBuilder builder = re_set_open(code, flags, reader->is_str);
    bool negated = re_accept(reader, '^');
    unsigned classes = 0;
    do {
        if (reader->at == reader->end)
            re_reject(reader, bracket, "unterminated character set", NULL);
        const char *start = reader->at;
        uint32_t first = 0;
        unsigned class = read_member(reader, &first);
        uint32_t last = first;
        if (reader->end - reader->at > 1 && reader->at[1] != ']' && re_accept(reader, '-') &&
            (read_member(reader, &last) || class || last < first))
            re_reject_since(reader, start, "bad character range %S");
        classes |= class;
        if (!class)
            re_set_add(&builder, first, last);
    } while (!re_accept(reader, ']'));
    re_set_close(&builder, classes, negated);
}
