// The names of characters.
//
// `names` has an entry for each character that is named one by one, in their order: how much its
// name shares with the one before, as a character counted from '#'; the rest of it; and a ';'. Each
// of `runs` is a first code point and a count, and shares nothing with the run before. `aliases`
// has ";NAME=HEX HEX" for each other name of a character, and for each named sequence.
#include "unicodedata.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Woverlength-strings"
#include "names.inc"

enum { NAME_ROOM = 128, LONGEST_SEQUENCE = 4 };

static const char syllable_prefix[] = "HANGUL SYLLABLE ";
static const char ideograph_prefix[] = "CJK UNIFIED IDEOGRAPH-";

// Turns `name` into that of the entry, and returns the next entry.
static const char *read_entry(const char *entry, char *name) {
    char *to = name + (*entry++ - '#');
    while (*entry != ';')
        *to++ = *entry++;
    *to = '\0';
    return entry + 1;
}

static bool is_ideograph(uint32_t code_point) {
    return entry_number(*SEARCH(ideograph_ranges, code_point)) != 0;
}

static void write_name(KilnWriter *out, uint32_t code_point) {
    const uint32_t *run = SEARCH(runs, code_point);
    uint32_t index = code_point - entry_code_point(*run);
    if (index < entry_number(*run)) {
        char name[NAME_ROOM];
        const char *entry = names + run_offsets[run - runs];
        for (uint32_t i = 0; i <= index; i++)
            entry = read_entry(entry, name);
        kiln_write_format(out, "%s", name);
    } else if (is_syllable(code_point)) {
        Syllable syllable = split_syllable(code_point);
        kiln_write_format(out, "%s%s%s%s", syllable_prefix, jamo[syllable.lead],
                          jamo[LEADS + syllable.vowel],
                          syllable.trail ? jamo[LEADS + VOWELS + syllable.trail - 1] : "");
    } else if (is_ideograph(code_point)) {
        kiln_write_format(out, "%s", ideograph_prefix);
        unicodedata_write_hex(out, code_point);
    }
}

KilnValue unicodedata_name(KilnVm *vm, void *state, const KilnArg *args) {
    KilnWriter out;
    kiln_writer_open(vm, &out);
    write_name(&out, unicodedata_character(vm, args[0].value));
    if (!out.size && !args[1].value)
        kiln_raise(vm, &kiln_value_error, "no such name");
    return out.size ? kiln_writer_str(&out) : args[1].value;
}

// ---- From a name to its characters --------------------------------------------------------------

// Steps past the longest of `count` jamo that starts the text, and returns its index or -1.
static int take_jamo(const char **text, size_t first, int count) {
    int best = -1;
    size_t longest = 0;
    for (int i = 0; i < count; i++) {
        size_t size = strlen(jamo[first + i]);
        if ((best < 0 || size > longest) && strncmp(*text, jamo[first + i], size) == 0) {
            best = i;
            longest = size;
        }
    }
    *text += longest;
    return best;
}

static size_t find_syllable(const char *rest, uint32_t *found) {
    int lead = take_jamo(&rest, 0, LEADS);
    int vowel = take_jamo(&rest, LEADS, VOWELS);
    int trail = take_jamo(&rest, LEADS + VOWELS, TRAILS - 1) + 1;
    *found = (uint32_t)(FIRST_SYLLABLE + (lead * VOWELS + vowel) * TRAILS + trail);
    return vowel >= 0 && !*rest;
}

static size_t find_ideograph(const char *digits, uint32_t *found) {
    size_t count = strspn(digits, "0123456789ABCDEF");
    *found = (uint32_t)strtoul(digits, NULL, 16);
    return (count == 4 || count == 5) && !digits[count] && is_ideograph(*found);
}

static size_t find_listed(const char *wanted, uint32_t *found) {
    char name[NAME_ROOM];
    const char *entry = names;
    for (const uint32_t *run = runs; run < runs + COUNT(runs); run++) {
        for (uint32_t i = 0; i < entry_number(*run); i++) {
            entry = read_entry(entry, name);
            *found = entry_code_point(*run) + i;
            if (*name == *wanted && strcmp(name, wanted) == 0)
                return 1;
        }
    }
    return 0;
}

static size_t find_alias(const char *wanted, uint32_t *found) {
    size_t size = strlen(wanted), count = 0;
    for (const char *entry = aliases; entry[1]; entry = strchr(entry + 1, ';')) {
        if (strcspn(entry + 1, "=") == size && memcmp(entry + 1, wanted, size) == 0) {
            for (char *next = (char *)entry + size + 2; *next != ';';)
                found[count++] = (uint32_t)strtoul(next, &next, 16);
            break;
        }
    }
    return count;
}

// Stores up to LONGEST_SEQUENCE code points, and returns how many. As in CPython, the computed
// names alone must be in capitals.
static size_t find(KilnText text, uint32_t *found) {
    char name[NAME_ROOM] = "";
    if (text.size >= sizeof name || memchr(text.data, 0, text.size))
        return 0;
    memcpy(name, text.data, text.size);
    if (strncmp(name, syllable_prefix, sizeof syllable_prefix - 1) == 0)
        return find_syllable(name + sizeof syllable_prefix - 1, found);
    if (strncmp(name, ideograph_prefix, sizeof ideograph_prefix - 1) == 0)
        return find_ideograph(name + sizeof ideograph_prefix - 1, found);
    for (char *letter = name; *letter; letter++)
        *letter -= *letter >= 'a' && *letter <= 'z' ? 'a' - 'A' : 0;
    return find_listed(name, found) ? 1 : find_alias(name, found);
}

KilnValue unicodedata_lookup(KilnVm *vm, void *state, const KilnArg *args) {
    uint32_t found[LONGEST_SEQUENCE];
    size_t count = find(args[0].as_text, found);
    if (!count)
        kiln_raise(vm, &kiln_key_error, "undefined character name '%S'", args[0].value);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    for (size_t i = 0; i < count; i++)
        kiln_write_code_point(&out, found[i]);
    return kiln_writer_str(&out);
}

// The code point of "\N{name}", which cannot name a sequence, or else None.
KilnValue unicodedata_named(KilnVm *vm, void *state, const KilnArg *args) {
    uint32_t found[LONGEST_SEQUENCE];
    return find(args[0].as_text, found) == 1 ? kiln_int(vm, found[0]) : KILN_NONE;
}
