// io.TextIOWrapper: a file of text, in UTF-8 or in an encoding of single bytes.
//
// It finds the ends of lines and of characters among the file's bytes. bytes.decode() and
// str.encode() do the rest.
#include "files.h"

#include <string.h>

struct TextFile {
    KilnObject base;
    KilnValue buffer;                 // the File
    KilnValue mode, encoding, errors; // as they were given
    KilnValue wrapper;                // the class that takes over, for an encoding such as UTF-16
    Newline newline;
    bool is_utf8, is_strict;
    bool has_mark; // the file starts with a byte-order mark
    bool at_start; // and that is still to be read or written
};

static const uint8_t byte_order_mark[] = {0xEF, 0xBB, 0xBF};

// ---- Encodings ----------------------------------------------------------------------------------

// Letter case and separators do not count.
static bool spells(const char *given, const char *name) {
    for (; *given; given++) {
        int letter = *given >= 'A' && *given <= 'Z' ? *given - 'A' + 'a' : *given;
        if (!strchr("-_ ", letter) && letter != *name++)
            return false;
    }
    return *name == '\0';
}

static KilnValue convert(KilnVm *vm, const TextFile *self, KilnValue value, const char *method) {
    KilnValue codec = self->is_utf8 ? kiln_string(vm, "utf-8") : self->encoding;
    return kiln_call_method(vm, value, method, 2, (KilnValue[]){codec, self->errors});
}

static void set_encoding(KilnVm *vm, TextFile *self, const char *name) {
    self->encoding = kiln_string(vm, name);
    self->has_mark = spells(name, "utf8sig");
    self->is_utf8 =
        self->has_mark || spells(name, "utf8") || spells(name, "utf") || spells(name, "u8");
}

// The sample raises LookupError for an encoding that str does not know.
static bool is_wide(KilnVm *vm, const TextFile *self) {
    return !self->is_utf8 &&
           kiln_length(vm, convert(vm, self, kiln_string(vm, "\n"), "encode")) != 1;
}

static KilnValue decode(KilnVm *vm, const TextFile *self, KilnWriter *bytes) {
    if (self->is_utf8 && self->is_strict)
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

static int peek(Reader *reader) {
    int byte = read_byte(reader->vm, reader->file);
    return ungetc(byte, reader->file->handle->stream);
}

// Takes the next byte if it is in the range, and else leaves it and returns EOF.
static int take(Reader *reader, int lowest, int highest) {
    int byte = read_byte(reader->vm, reader->file);
    if (byte >= lowest && byte <= highest)
        return byte;
    ungetc(byte, reader->file->handle->stream);
    return EOF;
}

static bool skip(Reader *reader, int byte) {
    return take(reader, byte, byte) != EOF;
}

// POSIX promises one byte of pushback. The C libraries in use give the three that this may need.
static void skip_mark(Reader *reader) {
    size_t matched = 0;
    while (matched < sizeof byte_order_mark && skip(reader, byte_order_mark[matched]))
        matched++;
    if (matched < sizeof byte_order_mark)
        while (matched > 0)
            ungetc(byte_order_mark[--matched], reader->file->handle->stream);
    reader->text->at_start = false;
}

// Keeps the rest of the UTF-8 sequence that `first` began.
static void finish_character(Reader *reader, int first) {
    int missing = 1 + (first >= 0xE0) + (first >= 0xF0);
    for (int byte; missing > 0 && (byte = take(reader, 0x80, 0xBF)) != EOF; missing--)
        write_byte(&reader->bytes, byte);
}

static bool ends_line(Reader *reader, int previous, int byte) {
    switch (reader->text->newline) {
    case NEWLINE_CR: return byte == '\r';
    case NEWLINE_CRLF: return previous == '\r' && byte == '\n';
    case NEWLINE_ANY: return byte == '\n' || (byte == '\r' && peek(reader) != '\n');
    default: return byte == '\n';
    }
}

// Returns false if it stopped before the limit.
static bool read_characters(Reader *reader, size_t limit, bool one_line) {
    for (int previous = EOF; limit > 0; limit--) {
        int byte = read_byte(reader->vm, reader->file);
        if (byte == EOF)
            return false;
        if (byte == '\r' && reader->text->newline == NEWLINE_TRANSLATE) {
            skip(reader, '\n');
            byte = '\n';
        }
        write_byte(&reader->bytes, byte);
        if (byte >= 0xC0 && reader->text->is_utf8)
            finish_character(reader, byte);
        else if (one_line && byte <= '\r' && ends_line(reader, previous, byte))
            return false;
        previous = byte;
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
        if (limit == NO_LIMIT && !one_line)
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
    if (!self->is_utf8 || memchr(data, 0xED, size)) {
        KilnBuffer bytes = kiln_to_buffer(vm, convert(vm, self, text, "encode"), false);
        data = bytes.data;
        size = bytes.size;
    }
    kiln_io_write(vm, file_of(vm, self), data, size);
}

static KilnValue text_write(KilnVm *vm, void *object, const KilnArg *args) {
    TextFile *self = object;
    if (self->at_start)
        kiln_io_write(vm, file_of(vm, self), byte_order_mark, sizeof byte_order_mark);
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
    self->is_strict = !errors || strcmp(errors, "strict") == 0;
    set_encoding(vm, self, encoding ? encoding : "utf-8");
    if (is_wide(vm, self))
        self->wrapper =
            kiln_io_layer(vm, NULL, &(KilnArg){.value = kiln_string(vm, "TextIOWrapper")});
    return self;
}

TextFile *kiln_io_text_new(KilnVm *vm, const char *mode, const KilnArg *options) {
    TextFile *self = kiln_new(vm, &kiln_io_text_type);
    self->mode = kiln_string(vm, mode);
    return configure(vm, self, options);
}

KilnValue kiln_io_text_attach(KilnVm *vm, TextFile *self, File *file, const KilnArg *options) {
    if (!file->handle)
        kiln_io_raise_closed(vm);
    if (self->wrapper) {
        KilnValue newline = options[2].value ? options[2].value : KILN_NONE;
        KilnValue args[] = {kiln_value(file), self->encoding, self->errors, newline};
        return kiln_call(vm, self->wrapper, 4, args);
    }
    self->buffer = kiln_value(file);
    self->at_start = self->has_mark && ftello(file->handle->stream) <= 0;
    return kiln_value(self);
}

static KilnValue text_new(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_io_text_attach(vm, configure(vm, object, &args[1]), args[0].as_object, &args[1]);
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
    .parent = &kiln_io_text_base_type,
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
        KILN_HIDDEN_FIELD(TextFile, wrapper),
        KILN_READONLY_FIELD("buffer", TextFile, buffer),
        KILN_READONLY_FIELD("mode", TextFile, mode),
        KILN_READONLY_FIELD("encoding", TextFile, encoding),
        KILN_READONLY_FIELD("errors", TextFile, errors)));
// clang-format on
