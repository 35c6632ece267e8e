// The module `io` where there is an operating system: open(), and input() from sys.stdin.
#include "files.h"

#include <string.h>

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
    return text ? kiln_io_text_attach(vm, text, file, &args[ENCODING]) : kiln_value(file);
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
                  KILN_INT_OR("buffering", -1), TEXT_PARAMETERS, KILN_BOOL_OR("closefd", true))

KILN_MODULE(io,
    .depends = KILN_NAMES("sys"),
    .state_size = sizeof(IoState),
    .builtins = KILN_MEMBERS(
        OPEN_FUNCTION,
        KILN_FUNCTION("input", io_input, KILN_OPTIONAL("prompt"))),
    .members = KILN_MEMBERS(
        OPEN_FUNCTION,
        KILN_CLASS(kiln_io_file_type),
        KILN_OBJECT("_TextFile", &kiln_io_text_type),
        PORTABLE_MEMBERS));
// clang-format on
