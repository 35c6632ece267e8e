// Dialects, and the module itself.
#include "csv_module.h"

KILN_SYMBOLS(delimiter, quotechar, escapechar, doublequote, skipinitialspace, lineterminator,
             quoting, strict);

KILN_EXCEPTION(kiln_csv_error, "_csv.Error", kiln_exception);

// A keyword's value, or else the attribute of `base`, or else NULL.
static KilnValue setting(KilnVm *vm, KilnValue base, const KilnArg *given, KilnValue name) {
    return given->value || base == KILN_NONE ? given->value : kiln_find_attr(vm, base, name);
}

static uint32_t to_character(KilnVm *vm, KilnValue value, KilnValue name, uint32_t usual) {
    bool may_lack = name != KILN_SYM(delimiter);
    if (!value || (value == KILN_NONE && may_lack))
        return value ? NO_CHARACTER : usual;
    if (!kiln_is_instance(value, &kiln_str_type))
        kiln_raise(vm, &kiln_type_error, "\"%S\" must be string%s, not %T", name,
                   may_lack ? " or None" : "", value);
    size_t size;
    const char *text = kiln_to_text(vm, value, &size), *end = text + size;
    uint32_t character = size ? kiln_read_code_point(&text) : 0;
    if (!size || text != end)
        kiln_raise(vm, &kiln_type_error, "\"%S\" must be a 1-character string", name);
    return character;
}

static uint8_t to_quoting(KilnVm *vm, KilnValue value, bool has_quote) {
    if (!value)
        return has_quote ? QUOTE_MINIMAL : QUOTE_NONE;
    if (kiln_type_of(value) != &kiln_int_type)
        kiln_raise(vm, &kiln_type_error, "\"quoting\" must be an integer");
    int64_t quoting = kiln_to_int(vm, value);
    if (quoting < QUOTE_MINIMAL || quoting > QUOTE_NONE)
        kiln_raise(vm, &kiln_type_error, "bad \"quoting\" value");
    if (!has_quote && quoting != QUOTE_NONE)
        kiln_raise(vm, &kiln_type_error, "quotechar must be set if quoting enabled");
    return (uint8_t)quoting;
}

static bool to_flag(KilnVm *vm, KilnValue value, bool usual) {
    return value ? kiln_to_bool(vm, value) : usual;
}

static KilnValue make_dialect(KilnVm *vm, void *object, const KilnArg *args) {
    const KilnValue names[] = {KILN_SYM(delimiter),        KILN_SYM(quotechar),
                               KILN_SYM(escapechar),       KILN_SYM(doublequote),
                               KILN_SYM(skipinitialspace), KILN_SYM(strict),
                               KILN_SYM(quoting),          KILN_SYM(lineterminator)};
    KilnValue values[8];
    for (size_t i = 0; i < 8; i++)
        values[i] = setting(vm, args[0].value, &args[i + 1], names[i]);
    Dialect *dialect = object;
    dialect->delimiter = to_character(vm, values[0], names[0], ',');
    dialect->quote = to_character(vm, values[1], names[1], '"');
    dialect->escape = to_character(vm, values[2], names[2], NO_CHARACTER);
    dialect->doubles_quotes = to_flag(vm, values[3], true);
    dialect->skips_spaces = to_flag(vm, values[4], false);
    dialect->is_strict = to_flag(vm, values[5], false);
    dialect->quoting = to_quoting(vm, values[6], dialect->quote != NO_CHARACTER);
    if (values[7] && !kiln_is_instance(values[7], &kiln_str_type))
        kiln_raise(vm, &kiln_type_error, "\"lineterminator\" must be a string");
    dialect->line_terminator = values[7] ? values[7] : kiln_string(vm, "\r\n");
    return object;
}

static KilnValue from_character(KilnVm *vm, uint32_t character) {
    if (character == NO_CHARACTER)
        return KILN_NONE;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_code_point(&out, character);
    return kiln_writer_str(&out);
}

static KilnValue get_delimiter(KilnVm *vm, void *object) {
    return from_character(vm, ((const Dialect *)object)->delimiter);
}

static KilnValue get_quote(KilnVm *vm, void *object) {
    return from_character(vm, ((const Dialect *)object)->quote);
}

static KilnValue get_escape(KilnVm *vm, void *object) {
    return from_character(vm, ((const Dialect *)object)->escape);
}

// clang-format off
KILN_TYPE(kiln_csv_dialect_type, "csv._Settings", Dialect, .barriers = true, .sealed = true,
    .make_new = KILN_NATIVE(make_dialect, KILN_ANY("dialect"), KILN_KEYWORDS,
        KILN_OPTIONAL("delimiter"), KILN_OPTIONAL("quotechar"), KILN_OPTIONAL("escapechar"),
        KILN_OPTIONAL("doublequote"), KILN_OPTIONAL("skipinitialspace"), KILN_OPTIONAL("strict"),
        KILN_OPTIONAL("quoting"), KILN_OPTIONAL("lineterminator")),
    .members = KILN_MEMBERS(
        KILN_PROPERTY("delimiter", get_delimiter, NULL),
        KILN_PROPERTY("quotechar", get_quote, NULL),
        KILN_PROPERTY("escapechar", get_escape, NULL),
        KILN_READONLY_FIELD("doublequote", Dialect, doubles_quotes),
        KILN_READONLY_FIELD("skipinitialspace", Dialect, skips_spaces),
        KILN_READONLY_FIELD("strict", Dialect, is_strict),
        KILN_READONLY_FIELD("quoting", Dialect, quoting),
        KILN_READONLY_FIELD("lineterminator", Dialect, line_terminator)));
// clang-format on

// ---- The module ---------------------------------------------------------------------------------

typedef struct Csv {
    bool has_own_limit;
    int64_t field_limit;
} Csv;

extern const KilnModule kiln_module_csv;

int64_t kiln_csv_field_limit(KilnVm *vm) {
    const Csv *csv = kiln_state(vm, &kiln_module_csv);
    return csv->has_own_limit ? csv->field_limit : 128 << 10;
}

static KilnValue field_size_limit(KilnVm *vm, void *state, const KilnArg *args) {
    int64_t old = kiln_csv_field_limit(vm);
    if (args[0].value && kiln_type_of(args[0].value) != &kiln_int_type)
        kiln_raise(vm, &kiln_type_error, "limit must be an integer");
    if (args[0].value)
        *(Csv *)state = (Csv){true, kiln_to_int(vm, args[0].value)};
    return kiln_int(vm, old);
}

KILN_MODULE(csv, .state_size = sizeof(Csv),
            .members = KILN_MEMBERS(KILN_CLASS(kiln_csv_error), KILN_CLASS(kiln_csv_dialect_type),
                                    KILN_CLASS(kiln_csv_reader_type),
                                    KILN_CLASS(kiln_csv_writer_type),
                                    KILN_FUNCTION("field_size_limit", field_size_limit,
                                                  KILN_OPTIONAL("new_limit"))));
