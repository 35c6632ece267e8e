// What all streams share. See streams.h for the design.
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
