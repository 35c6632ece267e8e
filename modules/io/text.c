// io.TextIOWrapper: a file of text.
//
// It finds the ends of lines and of characters in the file's code units, which are bytes or, in
// UTF-16, pairs of them. bytes.decode() and str.encode() do the rest.
#include "streams.h"

#include <string.h>

typedef enum { SINGLE_BYTES, UTF_8, UTF_16_LE, UTF_16_BE } Units;

struct TextFile {
    KilnObject base;
    KilnValue buffer;                 // the File
    KilnValue mode, encoding, errors; // as they were given
    KilnValue codec;                  // the encoding, without any byte-order mark
    Units units;
    Newline newline;
    bool has_mark; // the file starts with a byte-order mark
    bool at_start; // and that is still to be read or written
};

enum { BYTE_ORDER_MARK = 0xFEFF, SWAPPED_MARK = 0xFFFE };

// ---- Encodings ----------------------------------------------------------------------------------

static const char *const codecs[] = {
    [UTF_8] = "utf-8", [UTF_16_LE] = "utf-16-le", [UTF_16_BE] = "utf-16-be"};

static const struct {
    const char *name;
    Units units;
    bool has_mark;
} encodings[] = {
    {"utf8", UTF_8, false},     {"u8", UTF_8, false},          {"utf", UTF_8, false},
    {"utf8sig", UTF_8, true},   {"utf16le", UTF_16_LE, false}, {"utf16be", UTF_16_BE, false},
    {"utf16", UTF_16_LE, true},
};

// Letter case and separators do not count.
static bool names_encoding(const char *given, const char *name) {
    for (; *given; given++) {
        int letter = *given >= 'A' && *given <= 'Z' ? *given - 'A' + 'a' : *given;
        if (!strchr("-_ ", letter) && letter != *name++)
            return false;
    }
    return *name == '\0';
}

static KilnValue convert(KilnVm *vm, const TextFile *self, KilnValue value, const char *method) {
    return kiln_call_method(vm, value, method, 2, (KilnValue[]){self->codec, self->errors});
}

static void set_units(KilnVm *vm, TextFile *self, Units units) {
    self->units = units;
    self->codec = units == SINGLE_BYTES ? self->encoding : kiln_string(vm, codecs[units]);
}

static void set_encoding(KilnVm *vm, TextFile *self, const char *name) {
    self->encoding = kiln_string(vm, name);
    Units units = SINGLE_BYTES;
    for (size_t i = 0; i < sizeof encodings / sizeof encodings[0]; i++) {
        if (names_encoding(name, encodings[i].name)) {
            units = encodings[i].units;
            self->has_mark = encodings[i].has_mark;
        }
    }
    set_units(vm, self, units);
    if (units == UTF_8)
        return;
    // This raises LookupError for an encoding that str does not know.
    KilnValue sample = convert(vm, self, kiln_string(vm, "\n"), "encode");
    if (units == SINGLE_BYTES && kiln_length(vm, sample) != 1)
        kiln_raise(vm, &kiln_not_implemented_error,
                   "a text file cannot be in '%s': open it in binary mode and decode it", name);
}

static bool is_wide(const TextFile *self) {
    return self->units >= UTF_16_LE;
}

static KilnValue decode(KilnVm *vm, const TextFile *self, KilnWriter *bytes) {
    if (self->units == UTF_8 && strcmp(kiln_to_string(vm, self->errors), "strict") == 0)
        return kiln_text(vm, bytes->data, bytes->size);
    return convert(vm, self, kiln_writer_bytes(bytes), "decode");
}

// ---- Reading ------------------------------------------------------------------------------------

typedef struct {
    KilnVm *vm;
    TextFile *text;
    File *file;
    KilnWriter bytes; // what has been read, in the file's encoding
} Reader;

// A byte left over at the end of UTF-16 goes to the decoder, which knows what to say about it.
static int read_unit(Reader *reader) {
    int first = read_byte(reader->vm, reader->file);
    if (first == EOF || !is_wide(reader->text))
        return first;
    int second = read_byte(reader->vm, reader->file);
    if (second == EOF) {
        write_byte(&reader->bytes, first);
        return EOF;
    }
    return reader->text->units == UTF_16_LE ? first | second << 8 : first << 8 | second;
}

// POSIX promises one byte of pushback. The C libraries in use give at least the three needed here.
static void unread_unit(Reader *reader, int unit) {
    FILE *stream = reader->file->handle->stream;
    if (unit == EOF)
        return;
    if (reader->text->units == UTF_16_LE)
        ungetc(unit >> 8, stream);
    ungetc(unit & 0xFF, stream);
    if (reader->text->units == UTF_16_BE)
        ungetc(unit >> 8, stream);
}

static void keep_unit(Reader *reader, int unit) {
    if (reader->text->units == UTF_16_BE)
        write_byte(&reader->bytes, unit >> 8);
    write_byte(&reader->bytes, unit & 0xFF);
    if (reader->text->units == UTF_16_LE)
        write_byte(&reader->bytes, unit >> 8);
}

// Takes the next unit if it is in the range, and else leaves it and returns EOF.
static int take(Reader *reader, int lowest, int highest) {
    int unit = read_unit(reader);
    if (unit >= lowest && unit <= highest)
        return unit;
    unread_unit(reader, unit);
    return EOF;
}

static bool skip(Reader *reader, int unit) {
    return take(reader, unit, unit) != EOF;
}

static void skip_mark(Reader *reader) {
    TextFile *text = reader->text;
    text->at_start = false;
    if (is_wide(text)) {
        if (skip(reader, SWAPPED_MARK))
            set_units(reader->vm, text, text->units == UTF_16_LE ? UTF_16_BE : UTF_16_LE);
        else
            skip(reader, BYTE_ORDER_MARK);
        return;
    }
    static const uint8_t mark[] = {0xEF, 0xBB, 0xBF};
    size_t matched = 0;
    while (matched < sizeof mark && skip(reader, mark[matched]))
        matched++;
    if (matched < sizeof mark)
        while (matched > 0)
            unread_unit(reader, mark[--matched]);
}

// Keeps the units that complete the character which `first` began.
static void finish_character(Reader *reader, int first) {
    bool wide = is_wide(reader->text);
    int missing = 0;
    if (wide)
        missing = first >= 0xD800 && first <= 0xDBFF;
    else if (reader->text->units == UTF_8)
        missing = (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    for (; missing > 0; missing--) {
        int unit = wide ? take(reader, 0xDC00, 0xDFFF) : take(reader, 0x80, 0xBF);
        if (unit == EOF)
            return;
        keep_unit(reader, unit);
    }
}

static bool ends_line(Reader *reader, int previous, int unit) {
    switch (reader->text->newline) {
    case NEWLINE_CR: return unit == '\r';
    case NEWLINE_CRLF: return previous == '\r' && unit == '\n';
    case NEWLINE_ANY:
        if (unit == '\r') {
            int next = read_unit(reader);
            unread_unit(reader, next);
            return next != '\n';
        }
        return unit == '\n';
    default: return unit == '\n';
    }
}

// Returns false if it stopped before the limit.
static bool read_characters(Reader *reader, size_t limit, bool one_line) {
    for (int previous = EOF; limit > 0; limit--) {
        int unit = read_unit(reader);
        if (unit == EOF)
            return false;
        bool translated = unit == '\r' && reader->text->newline == NEWLINE_TRANSLATE;
        if (translated)
            unit = '\n';
        keep_unit(reader, unit);
        if (translated)
            skip(reader, '\n');
        if (unit >= 0xC0)
            finish_character(reader, unit);
        else if (one_line && unit <= '\r' && ends_line(reader, previous, unit))
            return false;
        previous = unit;
    }
    return true;
}

static void read_to_end(Reader *reader) {
    KilnWriter *bytes = &reader->bytes;
    kiln_io_read(reader->vm, reader->file, bytes, NO_LIMIT);
    if (reader->text->newline == NEWLINE_TRANSLATE)
        bytes->size = kiln_io_translate_newlines(bytes->data, bytes->size);
}

static File *file_of(KilnVm *vm, const TextFile *self) {
    return kiln_to_object(vm, self->buffer, &kiln_io_file_type);
}

static KilnValue read_text(KilnVm *vm, TextFile *self, size_t limit, bool one_line) {
    Reader reader = {.vm = vm, .text = self, .file = file_of(vm, self)};
    // Under errors="ignore" what was read may decode to nothing, which must not pass for the end.
    for (;;) {
        size_t mark = kiln_arena_save(vm);
        kiln_writer_open(vm, &reader.bytes);
        kiln_io_begin(vm, reader.file, READING);
        if (self->at_start)
            skip_mark(&reader);
        bool more = false;
        if (limit == NO_LIMIT && !one_line && !is_wide(self))
            read_to_end(&reader);
        else
            more = read_characters(&reader, limit, one_line);
        KilnValue text = decode(vm, self, &reader.bytes);
        if (!more || limit == 0 || kiln_length(vm, text) > 0)
            return text;
        kiln_arena_restore(vm, mark);
    }
}

static KilnValue text_read(KilnVm *vm, void *object, const KilnArg *args) {
    return read_text(vm, object, kiln_io_limit(vm, args[0].value), false);
}

static KilnValue text_readline(KilnVm *vm, void *object, const KilnArg *args) {
    return read_text(vm, object, kiln_io_limit(vm, args[0].value), true);
}

static KilnValue text_next(KilnVm *vm, void *object) {
    KilnValue line = read_text(vm, object, NO_LIMIT, true);
    return kiln_length(vm, line) > 0 ? line : NULL;
}

// ---- Writing and seeking ------------------------------------------------------------------------

static void write_text(KilnVm *vm, const TextFile *self, KilnValue text) {
    size_t size;
    const void *data = kiln_to_text(vm, text, &size);
    // A str is UTF-8 already, but for lone surrogates, which start with this byte.
    if (self->units != UTF_8 || memchr(data, 0xED, size)) {
        KilnBuffer bytes = kiln_to_buffer(vm, convert(vm, self, text, "encode"), false);
        data = bytes.data;
        size = bytes.size;
    }
    kiln_io_write(vm, file_of(vm, self), data, size);
}

static KilnValue text_write(KilnVm *vm, void *object, const KilnArg *args) {
    TextFile *self = object;
    if (self->at_start)
        write_text(vm, self, kiln_string(vm, "\xEF\xBB\xBF"));
    self->at_start = false;
    write_text(vm, self, kiln_io_expand_newlines(vm, args[0].value, self->newline));
    return kiln_unsigned(vm, kiln_length(vm, args[0].value));
}

static KilnValue text_seek(KilnVm *vm, void *object, const KilnArg *args) {
    TextFile *self = object;
    int64_t offset = args[0].as_int, whence = args[1].as_int;
    if (offset != 0 && (whence == SEEK_CUR || whence == SEEK_END))
        kiln_raise(vm, &kiln_io_unsupported, "can't do nonzero %s-relative seeks",
                   whence == SEEK_CUR ? "cur" : "end");
    if (offset < 0)
        kiln_raise(vm, &kiln_value_error, "negative seek position %R", args[0].value);
    int64_t position = kiln_io_seek(vm, file_of(vm, self), offset, whence);
    self->at_start = self->has_mark && position == 0;
    return kiln_int(vm, position);
}

// ---- The type -----------------------------------------------------------------------------------

static TextFile *configure(KilnVm *vm, TextFile *self, const KilnArg *options) {
    const char *encoding = options[0].as_string, *errors = options[1].as_string;
    self->newline = kiln_io_newline(vm, options[2].as_string);
    self->errors = kiln_string(vm, errors ? errors : "strict");
    set_encoding(vm, self, encoding ? encoding : "utf-8");
    return self;
}

TextFile *kiln_io_text_new(KilnVm *vm, const char *mode, const KilnArg *options) {
    TextFile *self = kiln_new(vm, &kiln_io_text_type);
    self->mode = kiln_string(vm, mode);
    return configure(vm, self, options);
}

KilnValue kiln_io_text_attach(KilnVm *vm, TextFile *self, File *file) {
    if (!file->handle)
        kiln_io_raise_closed(vm);
    self->buffer = kiln_value(file);
    self->at_start = self->has_mark && ftello(file->handle->stream) <= 0;
    return kiln_value(self);
}

static KilnValue text_new(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_io_text_attach(vm, configure(vm, object, &args[1]), args[0].as_object);
}

static void text_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const TextFile *self = object;
    kiln_write_format(out, "<io.TextIOWrapper name=%R encoding=%R>", file_of(vm, self)->name,
                      self->encoding);
}

// The file's own attribute serves for the text too.
#define FROM_FILE(name)                                                      \
    static KilnValue text_##name(KilnVm *vm, void *object) {                 \
        return kiln_get_attr(vm, ((const TextFile *)object)->buffer, #name); \
    }

// clang-format off
FROM_FILE(close) FROM_FILE(closed) FROM_FILE(fileno) FROM_FILE(flush) FROM_FILE(isatty)
FROM_FILE(name) FROM_FILE(readable) FROM_FILE(seekable) FROM_FILE(tell) FROM_FILE(truncate)
FROM_FILE(writable)

KILN_TYPE(kiln_io_text_type, "io.TextIOWrapper", TextFile,
    .parent = &kiln_io_base_type,
    .sealed = true,
    .make_new = KILN_NATIVE(text_new, KILN_INSTANCE("buffer", kiln_io_file_type), TEXT_PARAMETERS),
    .print = text_print,
    .next = text_next,
    .members = KILN_MEMBERS(
        KILN_METHOD("read", text_read, KILN_OPTIONAL("size")),
        KILN_METHOD("readline", text_readline, KILN_OPTIONAL("size")),
        KILN_METHOD("write", text_write, KILN_TEXT("text")),
        KILN_METHOD("seek", text_seek, KILN_INT("offset"), KILN_INT_OR("whence", SEEK_SET)),
        KILN_PROPERTY("close", text_close, NULL),
        KILN_PROPERTY("closed", text_closed, NULL),
        KILN_PROPERTY("fileno", text_fileno, NULL),
        KILN_PROPERTY("flush", text_flush, NULL),
        KILN_PROPERTY("isatty", text_isatty, NULL),
        KILN_PROPERTY("name", text_name, NULL),
        KILN_PROPERTY("readable", text_readable, NULL),
        KILN_PROPERTY("seekable", text_seekable, NULL),
        KILN_PROPERTY("tell", text_tell, NULL),
        KILN_PROPERTY("truncate", text_truncate, NULL),
        KILN_PROPERTY("writable", text_writable, NULL),
        KILN_READONLY_FIELD("buffer", TextFile, buffer),
        KILN_READONLY_FIELD("mode", TextFile, mode),
        KILN_READONLY_FIELD("encoding", TextFile, encoding),
        KILN_READONLY_FIELD("errors", TextFile, errors),
        KILN_HIDDEN_FIELD(TextFile, codec)));
// clang-format on
