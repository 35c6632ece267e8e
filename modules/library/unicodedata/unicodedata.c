// unicodedata: the properties of characters, and the module's table.
#include "unicodedata.h"

typedef struct {
    char category[3], bidirectional[4], width[3];
    uint8_t combining;
    bool mirrored;
} Record;

// The entries of `numerals` are single code points, each with its index into `numbers`.
#include "properties.inc"

uint32_t unicodedata_character(KilnVm *vm, KilnValue str) {
    size_t size;
    const char *start = kiln_is_instance(str, &kiln_str_type) ? kiln_to_text(vm, str, &size) : NULL;
    const char *next = start;
    uint32_t code_point = start && size ? kiln_read_code_point(&next) : 0;
    if (next == start || next != start + size)
        kiln_raise(vm, &kiln_type_error, "argument must be a unicode character, not %T", str);
    return code_point;
}

void unicodedata_write_hex(KilnWriter *out, uint32_t code_point) {
    for (int shift = 20; shift >= 0; shift -= 4) {
        if (shift < 16 || code_point >> shift)
            kiln_write(out, &"0123456789ABCDEF"[code_point >> shift & 15], 1);
    }
}

static const Record *record_at(uint32_t code_point) {
    return &records[entry_number(*SEARCH(record_ranges, code_point))];
}

unsigned unicodedata_combining_class(uint32_t code_point) {
    return record_at(code_point)->combining;
}

static const Record *record_of(KilnVm *vm, const KilnArg *args) {
    return record_at(unicodedata_character(vm, args[0].value));
}

static KilnValue category(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_string(vm, record_of(vm, args)->category);
}

static KilnValue bidirectional(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_string(vm, record_of(vm, args)->bidirectional);
}

static KilnValue east_asian_width(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_string(vm, record_of(vm, args)->width);
}

static KilnValue combining(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, record_of(vm, args)->combining);
}

static KilnValue mirrored(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, record_of(vm, args)->mirrored);
}

static KilnValue value_of(KilnVm *vm, const KilnArg *args, unsigned property, const char *noun) {
    uint32_t code_point = unicodedata_character(vm, args[0].value);
    if (kiln_character_properties(vm, code_point) & property) {
        double number = numbers[entry_number(*SEARCH(numerals, code_point))];
        return property == KILN_IS_NUMERIC ? kiln_float(vm, number) : kiln_int(vm, (int)number);
    }
    if (!args[1].value)
        kiln_raise(vm, &kiln_value_error, "not a %s", noun);
    return args[1].value;
}

static KilnValue decimal(KilnVm *vm, void *state, const KilnArg *args) {
    return value_of(vm, args, KILN_IS_DECIMAL, "decimal");
}

static KilnValue digit(KilnVm *vm, void *state, const KilnArg *args) {
    return value_of(vm, args, KILN_IS_DIGIT, "digit");
}

static KilnValue numeric(KilnVm *vm, void *state, const KilnArg *args) {
    return value_of(vm, args, KILN_IS_NUMERIC, "numeric character");
}

static KilnValue is_normalized(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_operate(vm, KILN_EQUAL, unicodedata_normalize(vm, state, args), args[1].value);
}

#define CHARACTER KILN_ANY("chr"), KILN_POSITIONAL
#define CHARACTER_OR_DEFAULT KILN_ANY("chr"), KILN_OPTIONAL("default"), KILN_POSITIONAL
#define FORM_AND_TEXT KILN_STRING("form"), KILN_TEXT("unistr"), KILN_POSITIONAL

// clang-format off
KILN_MODULE(unicodedata, .members = KILN_MEMBERS(
    KILN_FUNCTION("category", category, CHARACTER),
    KILN_FUNCTION("bidirectional", bidirectional, CHARACTER),
    KILN_FUNCTION("east_asian_width", east_asian_width, CHARACTER),
    KILN_FUNCTION("combining", combining, CHARACTER),
    KILN_FUNCTION("mirrored", mirrored, CHARACTER),
    KILN_FUNCTION("decomposition", unicodedata_decomposition, CHARACTER),
    KILN_FUNCTION("decimal", decimal, CHARACTER_OR_DEFAULT),
    KILN_FUNCTION("digit", digit, CHARACTER_OR_DEFAULT),
    KILN_FUNCTION("numeric", numeric, CHARACTER_OR_DEFAULT),
    KILN_FUNCTION("name", unicodedata_name, CHARACTER_OR_DEFAULT),
    KILN_FUNCTION("lookup", unicodedata_lookup, KILN_TEXT("name"), KILN_POSITIONAL),
    KILN_FUNCTION("_named", unicodedata_named, KILN_TEXT("name"), KILN_POSITIONAL),
    KILN_FUNCTION("normalize", unicodedata_normalize, FORM_AND_TEXT),
    KILN_FUNCTION("is_normalized", is_normalized, FORM_AND_TEXT),
    KILN_STRING_CONSTANT("unidata_version", "14.0.0")));
// clang-format on
