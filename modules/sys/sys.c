// sys: the VM's own affairs. Nearly all of it is a view of the settings in module.h, and none of it
// needs a file system.
#include <kiln/module.h>
#include <kiln/port.h>

typedef struct {
    KilnValue input;          // sys.stdin, or NULL until it is first used
    KilnValue original_input; // likewise sys.__stdin__
} Sys;

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// ---- The console --------------------------------------------------------------------------------

typedef struct {
    KilnObject base;
    KilnStream stream;
} Console;

static KilnValue console_write_bytes(KilnVm *vm, void *object, const KilnArg *args) {
    const Console *self = object;
    KilnBuffer bytes = args[0].as_buffer;
    if (bytes.size > 0)
        kiln_output(vm, self->stream, bytes.data, bytes.size);
    return kiln_unsigned(vm, bytes.size);
}

static KilnValue console_write(KilnVm *vm, void *object, const KilnArg *args) {
    const Console *self = object;
    KilnText text = args[0].as_text;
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
        KILN_PROPERTY("buffer", console_buffer, NULL),
        KILN_STRING_CONSTANT("encoding", "utf-8"),
        KILN_OBJECT("closed", KILN_FALSE)));
// clang-format on

static const Console standard_output = {KILN_STATIC(console_type), KILN_STDOUT};
static const Console standard_error = {KILN_STATIC(console_type), KILN_STDERR};

// ---- The three streams --------------------------------------------------------------------------

// To the VM, its own console is NULL: print() then calls no method.
static KilnValue get_stream(KilnVm *vm, KilnSetting setting, const Console *console) {
    KilnValue file = kiln_get_setting(vm, setting);
    return file ? file : kiln_value(console);
}

static void set_stream(KilnVm *vm, KilnSetting setting, const Console *console, KilnValue file) {
    kiln_set_setting(vm, setting, file == kiln_value(console) ? NULL : file);
}

static KilnValue get_stdout(KilnVm *vm, void *state) {
    return get_stream(vm, KILN_SETTING_STDOUT, &standard_output);
}

static void set_stdout(KilnVm *vm, void *state, KilnValue file) {
    set_stream(vm, KILN_SETTING_STDOUT, &standard_output, file);
}

static KilnValue get_stderr(KilnVm *vm, void *state) {
    return get_stream(vm, KILN_SETTING_STDERR, &standard_error);
}

static void set_stderr(KilnVm *vm, void *state, KilnValue file) {
    set_stream(vm, KILN_SETTING_STDERR, &standard_error, file);
}

static void import_io(KilnVm *vm, void *result) {
    *(KilnValue *)result = kiln_import(vm, "io");
}

// io.open(0, closefd=False). It is looked up by name, so that sys links without io.
static KilnValue open_standard_input(KilnVm *vm) {
    KilnValue io;
    if (kiln_protect(vm, import_io, &io) != KILN_OK) {
        if (!kiln_is_instance(kiln_error(vm), &kiln_import_error))
            kiln_raise_value(vm, kiln_error(vm));
        kiln_clear_error(vm);
        kiln_raise(vm, &kiln_attribute_error,
                   "sys.stdin needs the module io: add require(\"io\") to the manifest");
    }
    KilnValue descriptor = kiln_int(vm, 0), options = kiln_dict(vm);
    kiln_set_item(vm, options, kiln_string(vm, "closefd"), KILN_FALSE);
    kiln_set_item(vm, options, kiln_string(vm, "newline"), kiln_string(vm, "\n"));
    return kiln_call_keywords(vm, kiln_get_attr(vm, io, "open"), 1, &descriptor, options);
}

static KilnValue get_original_stdin(KilnVm *vm, void *state) {
    Sys *sys = state;
    if (!sys->original_input)
        sys->original_input = open_standard_input(vm);
    return sys->original_input;
}

static KilnValue get_stdin(KilnVm *vm, void *state) {
    const Sys *sys = state;
    return sys->input ? sys->input : get_original_stdin(vm, state);
}

static void set_stdin(KilnVm *vm, void *state, KilnValue file) {
    Sys *sys = state;
    sys->input = file;
}

// ---- Versions -----------------------------------------------------------------------------------

// Reads as the tuple (major, minor, micro, "final", 0).
typedef struct {
    KilnObject base;
    uint8_t major, minor, micro;
} Version;

static KilnValue version_tuple(KilnVm *vm, const Version *self) {
    KilnValue items[] = {kiln_int(vm, self->major), kiln_int(vm, self->minor),
                         kiln_int(vm, self->micro), kiln_string(vm, "final"), kiln_int(vm, 0)};
    return kiln_tuple(vm, COUNT(items), items);
}

static void version_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    const Version *self = object;
    kiln_write_format(
        out, "sys.version_info(major=%d, minor=%d, micro=%d, releaselevel='final', serial=0)",
        self->major, self->minor, self->micro);
}

static KilnValue version_compare(KilnVm *vm, void *object, KilnOperator op, KilnValue other) {
    return kiln_operate(vm, op, version_tuple(vm, object), other);
}

static size_t version_length(KilnVm *vm, void *object) {
    return kiln_length(vm, version_tuple(vm, object));
}

static KilnValue version_get_item(KilnVm *vm, void *object, KilnValue key) {
    return kiln_get_item(vm, version_tuple(vm, object), key);
}

static KilnValue version_iterate(KilnVm *vm, void *object) {
    return kiln_iterate(vm, version_tuple(vm, object));
}

// clang-format off
static KILN_TYPE(version_type, "sys.version_info", Version,
    .sealed = true,
    .print = version_print,
    .compare = version_compare,
    .length = version_length,
    .get_item = version_get_item,
    .iterate = version_iterate,
    .members = KILN_MEMBERS(
        KILN_READONLY_FIELD("major", Version, major),
        KILN_READONLY_FIELD("minor", Version, minor),
        KILN_READONLY_FIELD("micro", Version, micro),
        KILN_STRING_CONSTANT("releaselevel", "final"),
        KILN_CONSTANT("serial", 0)));
// clang-format on

static const Version language_version = {KILN_STATIC(version_type), 3, 11, 0};
static const Version kiln_version = {KILN_STATIC(version_type), 0, 1, 0};

// ---- Settings and functions ---------------------------------------------------------------------

static KilnValue get_argv(KilnVm *vm, void *state) {
    return kiln_get_setting(vm, KILN_SETTING_ARGV);
}

static void set_argv(KilnVm *vm, void *state, KilnValue list) {
    kiln_set_setting(vm, KILN_SETTING_ARGV, list);
}

static KilnValue get_path(KilnVm *vm, void *state) {
    return kiln_get_setting(vm, KILN_SETTING_PATH);
}

static void set_path(KilnVm *vm, void *state, KilnValue list) {
    kiln_set_setting(vm, KILN_SETTING_PATH, list);
}

static KilnValue get_modules(KilnVm *vm, void *state) {
    return kiln_get_setting(vm, KILN_SETTING_MODULES);
}

static KilnValue sys_exit(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue status = args[0].value;
    size_t count = status && status != KILN_NONE ? 1 : 0;
    kiln_raise_value(vm, kiln_call(vm, kiln_value(&kiln_system_exit), count, &status));
}

static KilnValue sys_exception(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_get_setting(vm, KILN_SETTING_HANDLED);
}

static KilnValue sys_exc_info(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue error = kiln_get_setting(vm, KILN_SETTING_HANDLED);
    KilnValue info[] = {KILN_NONE, error, KILN_NONE};
    if (error != KILN_NONE) {
        info[0] = kiln_value(kiln_type_of(error));
        info[2] = kiln_get_attr(vm, error, "__traceback__");
    }
    return kiln_tuple(vm, COUNT(info), info);
}

static KilnValue sys_intern(KilnVm *vm, void *state, const KilnArg *args) {
    if (kiln_type_of(args[0].value) != &kiln_str_type)
        kiln_raise(vm, &kiln_type_error, "intern() argument must be str, not %T", args[0].value);
    return kiln_intern(vm, args[0].value);
}

static KilnValue sys_getrecursionlimit(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_get_setting(vm, KILN_SETTING_RECURSION_LIMIT);
}

static KilnValue sys_setrecursionlimit(KilnVm *vm, void *state, const KilnArg *args) {
    kiln_set_setting(vm, KILN_SETTING_RECURSION_LIMIT, args[0].value);
    return KILN_NONE;
}

// clang-format off
KILN_MODULE(sys, .state_size = sizeof(Sys), .members = KILN_MEMBERS(
    KILN_PROPERTY("argv", get_argv, set_argv),
    KILN_PROPERTY("path", get_path, set_path),
    KILN_PROPERTY("modules", get_modules, NULL),
    KILN_PROPERTY("stdin", get_stdin, set_stdin),
    KILN_PROPERTY("stdout", get_stdout, set_stdout),
    KILN_PROPERTY("stderr", get_stderr, set_stderr),
    KILN_PROPERTY("__stdin__", get_original_stdin, NULL),
    KILN_OBJECT("__stdout__", &standard_output),
    KILN_OBJECT("__stderr__", &standard_error),
    KILN_HIDDEN_FIELD(Sys, input),
    KILN_HIDDEN_FIELD(Sys, original_input),

    KILN_FUNCTION("exit", sys_exit, KILN_OPTIONAL("status")),
    KILN_FUNCTION("exception", sys_exception),
    KILN_FUNCTION("exc_info", sys_exc_info),
    KILN_FUNCTION("intern", sys_intern, KILN_ANY("string")),
    KILN_FUNCTION("getrecursionlimit", sys_getrecursionlimit),
    KILN_FUNCTION("setrecursionlimit", sys_setrecursionlimit, KILN_ANY("limit")),

    KILN_CONSTANT("maxsize", PTRDIFF_MAX),
    KILN_CONSTANT("maxunicode", 0x10FFFF),
    KILN_STRING_CONSTANT("byteorder", __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little"),
    KILN_STRING_CONSTANT("platform", kiln_port_name),
    KILN_STRING_CONSTANT("version", "3.11.0 (Kiln " KILN_VERSION ")"),
    KILN_CONSTANT("hexversion", 0x030B00F0),
    KILN_OBJECT("version_info", &language_version),
    KILN_NAMESPACE("implementation", KILN_MEMBERS(
        KILN_STRING_CONSTANT("name", "kiln"),
        KILN_OBJECT("version", &kiln_version)))));
// clang-format on
