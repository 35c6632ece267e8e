// The module `io` where there is an operating system: open(), and input() from sys.stdin.
#include "text.h"

#include "names.h"

// ---- open() -------------------------------------------------------------------------------------

enum { TARGET, MODE, BUFFERING, ENCODING, ERRORS, NEWLINE, CLOSEFD, OPENER };

static void refuse_in_binary(KilnVm *vm, const KilnArg *arg, const char *what) {
    if (arg->as_string)
        kiln_raise(vm, &kiln_value_error, "binary mode doesn't take %s argument", what);
}

static KilnValue or_none(KilnValue value) {
    return value ? value : KILN_NONE;
}

// What can be checked is checked first, so that a mistake in an argument empties no file.
static void check_options(KilnVm *vm, Mode mode, const KilnArg *args) {
    if (mode.binary) {
        refuse_in_binary(vm, &args[ENCODING], "an encoding");
        refuse_in_binary(vm, &args[ERRORS], "an errors");
        refuse_in_binary(vm, &args[NEWLINE], "a newline");
        if (args[BUFFERING].as_int == 1)
            kiln_warn(vm, &kiln_runtime_warning,
                      "line buffering (buffering=1) isn't supported in binary mode, the default "
                      "buffer size will be used");
        return;
    }
    if (args[BUFFERING].as_int == 0)
        kiln_raise(vm, &kiln_value_error, "can't have unbuffered text I/O");
    kiln_io_newline(vm, args[NEWLINE].as_string);
    if (args[ENCODING].as_string)
        kiln_io_check_encoding(vm, args[ENCODING].value);
}

typedef struct {
    KilnValue top;
    Mode mode;
    const KilnArg *args;
} Stack;

static void add_layers(KilnVm *vm, void *data) {
    Stack *stack = data;
    const KilnArg *args = stack->args;
    int64_t buffering = args[BUFFERING].as_int;
    const OpenFile *file = &kiln_io_as_file(stack->top)->file;
    bool by_line = buffering == 1 ||
                   (buffering < 0 && file->can_block && kiln_io_ask(vm, stack->top, "isatty"));
    const KilnType *buffered = stack->mode.update          ? &kiln_io_random_type
                               : stack->mode.action == 'r' ? &kiln_io_reader_type
                                                           : &kiln_io_writer_type;
    KilnValue parts[] = {stack->top, kiln_int(vm, buffering > 1 ? buffering : BUFFER_SIZE)};
    stack->top = kiln_call(vm, kiln_value(buffered), 2, parts);
    if (stack->mode.binary)
        return;
    KilnValue options[] = {stack->top, or_none(args[ENCODING].value), or_none(args[ERRORS].value),
                           or_none(args[NEWLINE].value), kiln_bool(by_line)};
    stack->top = kiln_call(vm, kiln_value(&kiln_io_text_type), 5, options);
    kiln_set_attr(vm, stack->top, "mode",
                  args[MODE].value ? args[MODE].value : kiln_string(vm, "r"));
}

static KilnValue io_open(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue target = args[TARGET].value;
    if (!kiln_try_index(vm, target))
        target = kiln_names_fspath(vm, target);
    Mode mode = kiln_io_parse_mode(vm, args[MODE].as_string);
    check_options(vm, mode, args);
    File *raw = kiln_new(vm, &kiln_io_file_type);
    kiln_io_open_file(vm, raw, target, mode, args[CLOSEFD].as_bool, args[OPENER].value);
    Stack stack = {kiln_value(raw), mode, args};
    if (args[BUFFERING].as_int == 0 || kiln_protect(vm, add_layers, &stack) == KILN_OK)
        return kiln_hold(vm, stack.top);
    KilnValue error = kiln_error(vm);
    kiln_io_try(vm, kiln_value(raw), "close");
    kiln_raise_value(vm, error);
}

static KilnValue io_open_code(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue how[] = {args[0].value, kiln_string(vm, "rb")};
    return kiln_call_method(vm, kiln_import(vm, "io"), "open", 2, how);
}

static KilnValue io_text_encoding(KilnVm *vm, void *state, const KilnArg *args) {
    return args[0].value == KILN_NONE ? kiln_string(vm, "utf-8") : args[0].value;
}

static KilnValue blocking_error(KilnVm *vm, void *state) {
    return kiln_get_attr(vm, kiln_import(vm, "builtins"), "BlockingIOError");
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
    KilnValue line = kiln_call_method(vm, kiln_get_attr(vm, sys, "stdin"), "readline", 0, NULL);
    if (kiln_length(vm, line) == 0)
        kiln_raise(vm, &kiln_eof_error, "EOF when reading a line");
    KilnValue ending = kiln_string(vm, "\n");
    return kiln_call_method(vm, line, "removesuffix", 1, &ending);
}

// clang-format off
#define OPEN_FUNCTION                                                                             \
    KILN_FUNCTION("open", io_open, KILN_ANY("file"), KILN_STRING_OR("mode", "r"),                 \
                  KILN_INT_OR("buffering", -1), CODING_PARAMETERS, KILN_BOOL_OR("closefd", true), \
                  KILN_OPTIONAL("opener"))

KILN_MODULE(io,
    .depends = KILN_NAMES("sys"),
    .state_size = sizeof(IoState),
    .builtins = KILN_MEMBERS(
        OPEN_FUNCTION,
        KILN_FUNCTION("input", io_input, KILN_OPTIONAL("prompt"))),
    .members = KILN_MEMBERS(
        OPEN_FUNCTION,
        KILN_CLASS(kiln_io_file_type),
        KILN_FUNCTION("open_code", io_open_code, KILN_STRING("path")),
        KILN_FUNCTION("text_encoding", io_text_encoding, KILN_ANY("encoding"),
                      KILN_INT_OR("stacklevel", 2)),
        KILN_FUNCTION("_open_console", kiln_io_open_console, KILN_ANY("descriptor")),
        KILN_PROPERTY("BlockingIOError", blocking_error, NULL),
        LAYER_MEMBERS,
        PORTABLE_MEMBERS));
// clang-format on
