// Writing rows, each with one call of the file's `write`.
#include "csv_module.h"

KILN_SYMBOLS(__complex__, __float__, __getitem__, __index__, __int__, __iter__, write);

typedef struct Writer {
    KilnObject base;
    KilnValue write, dialect;
} Writer;

static bool type_has(KilnVm *vm, KilnValue value, KilnValue name) {
    return kiln_find_attr(vm, kiln_value(kiln_type_of(value)), name) != NULL;
}

static bool is_number(KilnVm *vm, KilnValue value) {
    return kiln_type_of(value) != &kiln_str_type &&
           (type_has(vm, value, KILN_SYM(__float__)) || type_has(vm, value, KILN_SYM(__index__)) ||
            type_has(vm, value, KILN_SYM(__int__)) || type_has(vm, value, KILN_SYM(__complex__)));
}

static inline bool is_special(const Dialect *dialect, KilnText terminator, uint32_t character) {
    for (const char *at = terminator.data; at < terminator.data + terminator.size;)
        if (next_character(&at) == character)
            return true;
    return character == dialect->delimiter || character == dialect->quote ||
           character == dialect->escape;
}

// Writes the text with its escapes and doubled quotes, and returns whether it must stand in quotes.
static bool write_text(KilnWriter *out, const Dialect *dialect, KilnText terminator,
                       KilnText text) {
    bool needs_quotes = false;
    const char *unwritten = text.data, *end = text.data + text.size;
    for (const char *at = text.data; at < end;) {
        const char *start = at;
        uint32_t character = next_character(&at);
        if (!is_special(dialect, terminator, character))
            continue;
        bool is_quote = character == dialect->quote;
        bool escapes = dialect->quoting == QUOTE_NONE ||
                       (is_quote ? !dialect->doubles_quotes : character == dialect->escape);
        if (escapes && dialect->escape == NO_CHARACTER)
            kiln_raise(out->vm, &kiln_csv_error, "need to escape, but no escapechar set");
        kiln_write(out, unwritten, (size_t)(start - unwritten));
        unwritten = start;
        if (escapes || is_quote)
            kiln_write_code_point(out, escapes ? dialect->escape : character);
        needs_quotes |= !escapes;
    }
    kiln_write(out, unwritten, (size_t)(end - unwritten));
    return needs_quotes;
}

static void write_field(KilnWriter *out, const Dialect *dialect, KilnText terminator,
                        KilnValue value) {
    KilnVm *vm = out->vm;
    KilnText text = {"", 0};
    if (value != KILN_NONE)
        text.data = kiln_to_text(
            vm, kiln_is_instance(value, &kiln_str_type) ? value : kiln_str(vm, value), &text.size);
    size_t start = out->size;
    if (dialect->quoting != QUOTE_ALL &&
        (dialect->quoting != QUOTE_NONNUMERIC || is_number(vm, value)) &&
        !write_text(out, dialect, terminator, text))
        return;
    out->size = start;
    kiln_write_code_point(out, dialect->quote);
    write_text(out, dialect, terminator, text);
    kiln_write_code_point(out, dialect->quote);
}

static KilnValue write_row(KilnVm *vm, void *object, const KilnArg *args) {
    const Writer *writer = object;
    const Dialect *dialect = (const Dialect *)writer->dialect;
    KilnValue row = args[0].value;
    if (!kiln_is_instance(row, &kiln_list_type) && !kiln_is_instance(row, &kiln_tuple_type) &&
        !type_has(vm, row, KILN_SYM(__iter__)) && !type_has(vm, row, KILN_SYM(__getitem__)))
        kiln_raise(vm, &kiln_csv_error, "iterable expected, not %T", row);
    KilnValue values = kiln_iterate(vm, row);
    KilnText terminator;
    terminator.data = kiln_to_text(vm, dialect->line_terminator, &terminator.size);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    size_t count = 0, mark = kiln_arena_save(vm);
    for (KilnValue value; (value = kiln_next(vm, values)); kiln_arena_restore(vm, mark)) {
        if (count++)
            kiln_write_code_point(&out, dialect->delimiter);
        write_field(&out, dialect, terminator, value);
        kiln_safe_point(vm);
    }
    // One empty field would read as a row of none.
    if (count && !out.size) {
        if (dialect->quoting == QUOTE_NONE)
            kiln_raise(vm, &kiln_csv_error, "single empty field record must be quoted");
        kiln_write_code_point(&out, dialect->quote);
        kiln_write_code_point(&out, dialect->quote);
    }
    kiln_write(&out, terminator.data, terminator.size);
    return kiln_call(vm, writer->write, 1, (KilnValue[]){kiln_writer_str(&out)});
}

static KilnValue write_rows(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue rows = kiln_iterate(vm, args[0].value);
    size_t mark = kiln_arena_save(vm);
    for (KilnArg row; (row.value = kiln_next(vm, rows)); kiln_arena_restore(vm, mark)) {
        write_row(vm, object, &row);
        kiln_safe_point(vm);
    }
    return KILN_NONE;
}

static KilnValue make_writer(KilnVm *vm, void *object, const KilnArg *args) {
    Writer *writer = object;
    writer->write = kiln_find_attr(vm, args[0].value, KILN_SYM(write));
    if (!writer->write || !kiln_is_callable(vm, writer->write))
        kiln_raise(vm, &kiln_type_error, "argument 1 must have a \"write\" method");
    writer->dialect = args[1].value;
    return object;
}

KILN_TYPE(kiln_csv_writer_type, "csv._Writer", Writer, .barriers = true, .sealed = true,
          .make_new = KILN_NATIVE(make_writer, KILN_ANY("file"),
                                  KILN_INSTANCE("dialect", kiln_csv_dialect_type)),
          .members = KILN_MEMBERS(
              KILN_HIDDEN_FIELD(Writer, write), KILN_READONLY_FIELD("dialect", Writer, dialect),
              KILN_METHOD("writerow", write_row, KILN_ANY("row"), KILN_POSITIONAL),
              KILN_METHOD("writerows", write_rows, KILN_ANY("rows"), KILN_POSITIONAL)));
