// io: open(), input(), and the base class of streams. See streams.h for the design.
#include "streams.h"

#include <string.h>

KILN_EXCEPTION(kiln_io_unsupported, "io.UnsupportedOperation", kiln_os_error);

void kiln_io_raise_closed(KilnVm *vm) {
    kiln_raise(vm, &kiln_value_error, "I/O operation on closed file.");
}

size_t kiln_io_limit(KilnVm *vm, KilnValue size) {
    if (!size || size == KILN_NONE)
        return NO_LIMIT;
    int64_t limit = kiln_to_int(vm, size);
    return limit < 0 || limit >= PTRDIFF_MAX ? NO_LIMIT : (size_t)limit;
}

static const char *const endings[] = {
    [NEWLINE_ANY] = "", [NEWLINE_LF] = "\n", [NEWLINE_CR] = "\r", [NEWLINE_CRLF] = "\r\n"};

Newline kiln_io_newline(KilnVm *vm, const char *argument) {
    if (!argument)
        return NEWLINE_TRANSLATE;
    for (Newline newline = NEWLINE_ANY; newline <= NEWLINE_CRLF; newline++)
        if (strcmp(argument, endings[newline]) == 0)
            return newline;
    kiln_raise(vm, &kiln_value_error, "illegal newline value: %R", kiln_string(vm, argument));
}

size_t kiln_io_translate_newlines(char *text, size_t size) {
    char *to = memchr(text, '\r', size);
    if (!to)
        return size;
    for (const char *from = to, *end = text + size; from < end;) {
        char byte = *from++;
        if (byte == '\r' && from < end && *from == '\n')
            from++;
        *to++ = byte == '\r' ? '\n' : byte;
    }
    return (size_t)(to - text);
}

KilnValue kiln_io_expand_newlines(KilnVm *vm, KilnValue text, Newline newline) {
    if (newline != NEWLINE_CR && newline != NEWLINE_CRLF)
        return text;
    KilnValue change[] = {text, kiln_string(vm, "\n"), kiln_string(vm, endings[newline])};
    return kiln_call_method(vm, kiln_value(&kiln_str_type), "replace", 3, change);
}

// ---- IOBase -------------------------------------------------------------------------------------

static KilnValue call(KilnVm *vm, KilnValue object, const char *method) {
    return kiln_call_method(vm, object, method, 0, NULL);
}

static KilnValue open_stream(KilnVm *vm, void *object) {
    if (kiln_to_bool(vm, kiln_get_attr(vm, kiln_value(object), "closed")))
        kiln_io_raise_closed(vm);
    return kiln_value(object);
}

static KilnValue stream_enter(KilnVm *vm, void *object, const KilnArg *args) {
    return open_stream(vm, object);
}

static KilnValue stream_exit(KilnVm *vm, void *object, const KilnArg *args) {
    call(vm, kiln_value(object), "close");
    return KILN_NONE;
}

static KilnValue stream_readlines(KilnVm *vm, void *object, const KilnArg *args) {
    size_t hint = kiln_io_limit(vm, args[0].value), total = 0;
    KilnValue lines = kiln_list(vm, 0, NULL), source = kiln_iterate(vm, kiln_value(object));
    size_t mark = kiln_arena_save(vm);
    for (KilnValue line; (line = kiln_next(vm, source)); kiln_arena_restore(vm, mark)) {
        kiln_append(vm, lines, line);
        total += kiln_length(vm, line);
        if (hint > 0 && total > hint)
            break;
    }
    return lines;
}

static KilnValue stream_writelines(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue write = kiln_get_attr(vm, open_stream(vm, object), "write");
    KilnValue lines = kiln_iterate(vm, args[0].value);
    size_t mark = kiln_arena_save(vm);
    for (KilnValue line; (line = kiln_next(vm, lines)); kiln_arena_restore(vm, mark))
        kiln_call(vm, write, 1, &line);
    return KILN_NONE;
}

// clang-format off
KILN_TYPE(kiln_io_base_type, "io.IOBase", KilnObject,
    .members = KILN_MEMBERS(
        KILN_METHOD("__enter__", stream_enter),
        KILN_METHOD("__exit__", stream_exit, KILN_REST("exception")),
        KILN_METHOD("readlines", stream_readlines, KILN_OPTIONAL("hint")),
        KILN_METHOD("writelines", stream_writelines, KILN_ANY("lines"))));
// clang-format on

// ---- open() -------------------------------------------------------------------------------------

static Mode parse_mode(KilnVm *vm, const char *letters) {
    Mode mode = {.update = strchr(letters, '+'), .binary = strchr(letters, 'b')};
    int actions = 0;
    for (const char *letter = letters; *letter; letter++) {
        if (!strchr("rwax+bt", *letter) || strchr(letter + 1, *letter))
            kiln_raise(vm, &kiln_value_error, "invalid mode: '%s'", letters);
        if (strchr("rwax", *letter)) {
            mode.action = *letter;
            actions++;
        }
    }
    if (mode.binary && strchr(letters, 't'))
        kiln_raise(vm, &kiln_value_error, "can't have text and binary mode at once");
    if (actions != 1)
        kiln_raise(vm, &kiln_value_error, "must have exactly one of create/read/write/append mode");
    return mode;
}

enum { TARGET, MODE, BUFFERING, ENCODING, ERRORS, NEWLINE, CLOSEFD };

static void refuse_in_binary(KilnVm *vm, const KilnArg *arg, const char *what) {
    if (arg->as_string)
        kiln_raise(vm, &kiln_value_error, "binary mode doesn't take %s argument", what);
}

static KilnValue io_open(KilnVm *vm, void *state, const KilnArg *args) {
    Mode mode = parse_mode(vm, args[MODE].as_string);
    TextFile *text = NULL;
    // Every argument is checked first, so that a mistake in one empties no file.
    if (mode.binary) {
        refuse_in_binary(vm, &args[ENCODING], "an encoding");
        refuse_in_binary(vm, &args[ERRORS], "an errors");
        refuse_in_binary(vm, &args[NEWLINE], "a newline");
    } else {
        if (args[BUFFERING].as_int == 0)
            kiln_raise(vm, &kiln_value_error, "can't have unbuffered text I/O");
        text = kiln_io_text_new(vm, args[MODE].as_string, &args[ENCODING]);
    }
    File *file = kiln_io_open_file(vm, args[TARGET].value, mode, args[BUFFERING].as_int,
                                   args[CLOSEFD].as_bool);
    return text ? kiln_io_text_attach(vm, text, file) : kiln_value(file);
}

// ---- input() ------------------------------------------------------------------------------------

static KilnValue io_input(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue sys = kiln_import(vm, "sys"), output = kiln_get_attr(vm, sys, "stdout");
    if (args[0].value) {
        KilnValue prompt = kiln_str(vm, args[0].value);
        kiln_call_method(vm, output, "write", 1, &prompt);
    }
    KilnValue flush = kiln_find_attr(vm, output, kiln_string(vm, "flush"));
    if (flush)
        kiln_call(vm, flush, 0, NULL);
    KilnValue line = call(vm, kiln_get_attr(vm, sys, "stdin"), "readline");
    if (kiln_length(vm, line) == 0)
        kiln_raise(vm, &kiln_eof_error, "EOF when reading a line");
    KilnValue ending = kiln_string(vm, "\n");
    return kiln_call_method(vm, line, "removesuffix", 1, &ending);
}

// clang-format off
#define OPEN_FUNCTION                                                                             \
    KILN_FUNCTION("open", io_open, KILN_ANY("file"), KILN_STRING_OR("mode", "r"),                 \
                  KILN_INT_OR("buffering", -1), TEXT_PARAMETERS, KILN_BOOL_OR("closefd", true))

KILN_MODULE(io,
    .depends = KILN_NAMES("sys"),
    .state_size = sizeof(IoState),
    .builtins = KILN_MEMBERS(
        OPEN_FUNCTION,
        KILN_FUNCTION("input", io_input, KILN_OPTIONAL("prompt"))),
    .members = KILN_MEMBERS(
        OPEN_FUNCTION,
        KILN_CLASS(kiln_io_base_type),
        KILN_CLASS(kiln_io_file_type),
        KILN_CLASS(kiln_io_text_type),
        KILN_CLASS(kiln_io_bytes_type),
        KILN_CLASS(kiln_io_string_type),
        KILN_CLASS(kiln_io_unsupported),
        KILN_CONSTANT("DEFAULT_BUFFER_SIZE", BUFSIZ),
        KILN_CONSTANT("SEEK_SET", SEEK_SET),
        KILN_CONSTANT("SEEK_CUR", SEEK_CUR),
        KILN_CONSTANT("SEEK_END", SEEK_END)));
// clang-format on
