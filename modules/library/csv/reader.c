// Reading rows. A row may go on over several lines, where a quote or an escape hides a line's end.
#include "csv_module.h"

typedef struct Reader {
    KilnObject base;
    KilnValue lines, dialect;
    uint32_t line_number;
} Reader;

typedef enum Place { AT_START, IN_PLAIN, IN_QUOTES, AFTER_QUOTE } Place;

// A row as it is being read.
typedef struct Row {
    const Dialect *dialect;
    KilnValue fields;
    KilnWriter field; // with room for the rest of the line
    int64_t length, limit;
    Place place;
    bool is_escaped;   // the next character stands for itself
    bool ends_escaped; // the last one was a line's end that did
    bool is_number;
} Row;

static bool ends_line(uint32_t character) {
    return character == '\n' || character == '\r';
}

static bool is_blank(const char *text, const char *end) {
    while (text < end && ends_line((uint8_t)*text))
        text++;
    return text == end;
}

static inline void keep(Row *row, const char *start, const char *end) {
    if (row->length++ >= row->limit)
        kiln_raise(row->field.vm, &kiln_csv_error, "field larger than field limit (%lld)",
                   (long long)row->limit);
    while (start < end)
        row->field.data[row->field.size++] = *start++;
}

static void end_field(Row *row) {
    KilnVm *vm = row->field.vm;
    size_t mark = kiln_arena_save(vm);
    KilnValue field = kiln_writer_str(&row->field);
    kiln_append(vm, row->fields,
                row->is_number ? kiln_call(vm, kiln_value(&kiln_float_type), 1, &field) : field);
    kiln_arena_restore(vm, mark);
    row->field.size = 0;
    row->length = 0;
    row->place = AT_START;
    row->is_number = row->ends_escaped = false;
}

// Takes a character that is neither escaped nor quoted, and returns whether it is part of the
// field.
static inline bool take_bare(Row *row, uint32_t character) {
    const Dialect *dialect = row->dialect;
    Place place = row->place;
    if (character == dialect->quote && place != IN_PLAIN && dialect->quoting != QUOTE_NONE) {
        row->place = IN_QUOTES;
        return place == AFTER_QUOTE;
    }
    if (character == ' ' && place == AT_START && dialect->skips_spaces)
        return false;
    if (character == dialect->delimiter) {
        end_field(row);
        return false;
    }
    if (place == AFTER_QUOTE && dialect->is_strict)
        kiln_raise(row->field.vm, &kiln_csv_error, "'%S' expected after '%S'",
                   kiln_get_attr(row->field.vm, kiln_value(dialect), "delimiter"),
                   kiln_get_attr(row->field.vm, kiln_value(dialect), "quotechar"));
    row->is_escaped = character == dialect->escape && place != AFTER_QUOTE;
    row->is_number |= place == AT_START && !row->is_escaped && dialect->quoting == QUOTE_NONNUMERIC;
    row->place = IN_PLAIN;
    row->ends_escaped = false;
    return !row->is_escaped;
}

// Returns whether the row goes on in the next line.
static bool take_line(Row *row, const char *text, const char *end) {
    const Dialect *dialect = row->dialect;
    kiln_write_reserve(&row->field, (size_t)(end - text) + 1);
    row->ends_escaped = false;
    while (text < end) {
        const char *start = text;
        uint32_t character = next_character(&text);
        if (row->is_escaped) {
            row->is_escaped = false;
            row->ends_escaped = ends_line(character) && row->place != IN_QUOTES;
            keep(row, start, text);
        } else if (row->place == IN_QUOTES) {
            if (character == dialect->escape)
                row->is_escaped = true;
            else if (character == dialect->quote)
                row->place = dialect->doubles_quotes ? AFTER_QUOTE : IN_PLAIN;
            else
                keep(row, start, text);
        } else if (ends_line(character)) {
            if (!is_blank(text, end))
                kiln_raise(row->field.vm, &kiln_csv_error,
                           "new-line character seen in unquoted field - do you need to open the "
                           "file with newline=''?");
            return false;
        } else if (take_bare(row, character)) {
            keep(row, start, text);
        }
    }
    if (!row->is_escaped)
        return row->ends_escaped || row->place == IN_QUOTES;
    static const char newline[] = "\n";
    keep(row, newline, newline + 1);
    row->is_escaped = false;
    return true;
}

// The data is NULL at the end.
static KilnText next_line(KilnVm *vm, Reader *reader) {
    KilnText text = {0};
    KilnValue line = kiln_next(vm, reader->lines);
    if (!line)
        return text;
    if (!kiln_is_instance(line, &kiln_str_type))
        kiln_raise(
            vm, &kiln_csv_error,
            "iterator should return strings, not %T (the file should be opened in text mode)",
            line);
    reader->line_number++;
    text.data = kiln_to_text(vm, line, &text.size);
    return text;
}

static KilnValue next_row(KilnVm *vm, void *object) {
    Reader *reader = object;
    KilnText line = next_line(vm, reader);
    if (!line.data)
        return NULL;
    Row row = {.dialect = (const Dialect *)reader->dialect,
               .fields = kiln_list(vm, 0, NULL),
               .limit = kiln_csv_field_limit(vm)};
    if (is_blank(line.data, line.data + line.size))
        return row.fields;
    kiln_writer_open(vm, &row.field);
    size_t mark = kiln_arena_save(vm);
    while (line.data && take_line(&row, line.data, line.data + line.size)) {
        kiln_arena_restore(vm, mark);
        kiln_safe_point(vm);
        line = next_line(vm, reader);
    }
    if (!line.data && row.dialect->is_strict)
        kiln_raise(vm, &kiln_csv_error, "unexpected end of data");
    end_field(&row);
    return row.fields;
}

static KilnValue make_reader(KilnVm *vm, void *object, const KilnArg *args) {
    Reader *reader = object;
    reader->lines = kiln_iterate(vm, args[0].value);
    reader->dialect = args[1].value;
    return object;
}

KILN_TYPE(kiln_csv_reader_type, "csv._Reader", Reader, .barriers = true, .sealed = true,
          .next = next_row,
          .make_new = KILN_NATIVE(make_reader, KILN_ANY("lines"),
                                  KILN_INSTANCE("dialect", kiln_csv_dialect_type)),
          .members = KILN_MEMBERS(KILN_HIDDEN_FIELD(Reader, lines),
                                  KILN_READONLY_FIELD("dialect", Reader, dialect),
                                  KILN_READONLY_FIELD("line_num", Reader, line_number)));
