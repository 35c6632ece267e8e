// sys.stdout and sys.stderr in a product that has no use for the whole streams of `io`.
#include "sys_module.h"

#include <string.h>

static KilnValue console_write_bytes(KilnVm *vm, void *object, const KilnArg *args) {
    const Console *self = object;
    KilnBuffer bytes = args[0].as_buffer;
    if (bytes.size > 0)
        kiln_output_bytes(vm, self->stream, bytes.data, bytes.size);
    return kiln_unsigned(vm, bytes.size);
}

static KilnValue console_errors(KilnVm *vm, void *object) {
    const Console *self = object;
    return kiln_string(vm, self->stream == KILN_STDERR ? "backslashreplace" : "surrogateescape");
}

static KilnValue console_write(KilnVm *vm, void *object, const KilnArg *args) {
    const Console *self = object;
    KilnText text = args[0].as_text;
    // A str is UTF-8 already, but for lone surrogates, which start with this byte.
    if (memchr(text.data, 0xED, text.size)) {
        KilnValue how[] = {kiln_string(vm, "utf-8"), console_errors(vm, object)};
        KilnBuffer bytes =
            kiln_to_buffer(vm, kiln_call_method(vm, args[0].value, "encode", 2, how), false);
        text = (KilnText){bytes.data, bytes.size};
    }
    if (text.size > 0)
        kiln_output(vm, self->stream, text.data, text.size);
    return kiln_unsigned(vm, kiln_length(vm, args[0].value));
}

static KilnValue console_writelines(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue lines = kiln_iterate(vm, args[0].value);
    size_t mark = kiln_arena_save(vm);
    for (KilnValue line; (line = kiln_next(vm, lines)); kiln_arena_restore(vm, mark))
        kiln_call_method(vm, kiln_value(object), "write", 1, &line);
    return KILN_NONE;
}

static KilnValue console_flush(KilnVm *vm, void *object, const KilnArg *args) {
    const Console *self = object;
    kiln_output(vm, self->stream, "", 0);
    return KILN_NONE;
}

static KilnValue console_isatty(KilnVm *vm, void *object, const KilnArg *args) {
    const Console *self = object;
    return kiln_bool(kiln_output_is_terminal(vm, self->stream));
}

// clang-format off
static KILN_TYPE(byte_console_type, "sys.ByteConsole", Console,
    .sealed = true,
    .members = KILN_MEMBERS(
        KILN_METHOD("write", console_write_bytes, KILN_BYTES("data")),
        KILN_METHOD("flush", console_flush)));
// clang-format on

static const Console byte_consoles[] = {{KILN_STATIC(byte_console_type), KILN_STDOUT},
                                        {KILN_STATIC(byte_console_type), KILN_STDERR}};

static KilnValue console_buffer(KilnVm *vm, void *object) {
    const Console *self = object;
    return kiln_value(&byte_consoles[self->stream]);
}

// clang-format off
static KILN_TYPE(console_type, "sys.Console", Console,
    .sealed = true,
    .members = KILN_MEMBERS(
        KILN_METHOD("write", console_write, KILN_TEXT("text")),
        KILN_METHOD("writelines", console_writelines, KILN_ANY("lines")),
        KILN_METHOD("flush", console_flush),
        KILN_METHOD("isatty", console_isatty),
        KILN_PROPERTY("buffer", console_buffer, NULL),
        KILN_PROPERTY("errors", console_errors, NULL),
        KILN_STRING_CONSTANT("mode", "w"),
        KILN_STRING_CONSTANT("encoding", "utf-8"),
        KILN_OBJECT("closed", KILN_FALSE)));
// clang-format on

const Console kiln_sys_stdout = {KILN_STATIC(console_type), KILN_STDOUT};
const Console kiln_sys_stderr = {KILN_STATIC(console_type), KILN_STDERR};
