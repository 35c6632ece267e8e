// The built-in exceptions and tracebacks. raise.c throws them.
#include "object/exception.h"

#include "object/dict.h"
#include "object/member.h"
#include "object/sequence.h"
#include "object/str.h"

#include <errno.h>

KILN_SYMBOLS(__notes__);

// ---- BaseException ------------------------------------------------------------------------------

// An exception that `__new__` alone made, or that is in ROM, has none.
static const Tuple *args_of(const void *object) {
    const Tuple *args = ((const Exception *)object)->args;
    return args ? args : &kn_empty_tuple;
}

// Sets `args`, for the constructors below, whose first parameter is *args.
static const Tuple *take_args(KilnVm *vm, void *object, const KilnArg *args) {
    return ((Exception *)object)->args =
               kn_tuple_of(vm, args[0].as_rest.count, args[0].as_rest.items);
}

static KilnValue exception_new(KilnVm *vm, void *object, const KilnArg *args) {
    const KilnType *type = object;
    const KilnValue *items = args[0].as_rest.items;
    if (type == &kiln_os_error && args[0].as_rest.count >= 2 && kn_is_small(items[0]) &&
        kn_small_value(items[0]) == (int)kn_small_value(items[0]))
        type = kn_errno_type((int)kn_small_value(items[0]));
    void *exception = kn_instance_new(vm, type, 0);
    take_args(vm, exception, args);
    return exception;
}

// The one in ROM, which stands in when memory has run out, ignores what is written to it.
static Exception *writable(void *object, Exception *scratch) {
    return kn_is_static(object) ? scratch : object;
}

static KilnValue exception_init(KilnVm *vm, void *object, const KilnArg *args) {
    take_args(vm, writable(object, &(Exception){0}), args);
    return KILN_NONE;
}

static KilnValue exception_str(KilnVm *vm, void *object, const KilnArg *args) {
    const Tuple *own = (const Tuple *)kn_hold(vm, kiln_value(args_of(object)));
    if (!own->count)
        return kiln_value(&kn_empty_str);
    return kiln_value(
        kn_to_str(vm, own->count == 1 ? own->items[0] : kiln_value(own), KILN_PRINT_STR));
}

static KilnValue exception_repr(KilnVm *vm, void *object, const KilnArg *args) {
    const Tuple *own = (const Tuple *)kn_hold(vm, kiln_value(args_of(object)));
    bool single = own->count == 1;
    return kiln_value(kn_str_printf(vm, single ? "%T(%R)" : "%T%R", object,
                                    single ? own->items[0] : kiln_value(own)));
}

static KilnValue get_args(KilnVm *vm, void *object) {
    return kiln_value(args_of(object));
}

static void set_args(KilnVm *vm, void *object, KilnValue value) {
    const Tuple *args = kn_tuple_from(vm, value);
    writable(object, &(Exception){0})->args = args;
}

static KilnValue or_none(const void *value) {
    return value ? value : KILN_NONE;
}

static KilnValue get_traceback(KilnVm *vm, void *object) {
    return or_none(((const Exception *)object)->traceback);
}

static void set_traceback(KilnVm *vm, void *object, KilnValue value) {
    if (value != KILN_NONE && !kn_is(value, &kn_traceback_type))
        kiln_raise(vm, &kiln_type_error, "__traceback__ must be a traceback or None");
    writable(object, &(Exception){0})->traceback = value == KILN_NONE ? NULL : (Traceback *)value;
}

static KilnValue with_traceback(KilnVm *vm, void *object, const KilnArg *args) {
    set_traceback(vm, object, args[0].value);
    return object;
}

static KilnValue linked_exception(KilnVm *vm, KilnValue value, const char *what) {
    if (value != KILN_NONE && !kn_is_exception(value))
        kiln_raise(vm, &kiln_type_error, "exception %s must be None or derive from BaseException",
                   what);
    return value == KILN_NONE ? NULL : value;
}

static KilnValue get_context(KilnVm *vm, void *object) {
    return or_none(((const Exception *)object)->context);
}

static void set_context(KilnVm *vm, void *object, KilnValue value) {
    writable(object, &(Exception){0})->context = linked_exception(vm, value, "context");
}

void kn_set_cause(KilnValue exception, KilnValue cause) {
    if (!kn_is_static(exception)) {
        ((Exception *)exception)->cause = cause;
        kn_set_flag(exception, EXCEPTION_SUPPRESS_CONTEXT, true);
    }
}

static KilnValue get_cause(KilnVm *vm, void *object) {
    return or_none(((const Exception *)object)->cause);
}

static void set_cause(KilnVm *vm, void *object, KilnValue value) {
    kn_set_cause(object, linked_exception(vm, value, "cause"));
}

static KilnValue get_suppress(KilnVm *vm, void *object) {
    return kiln_bool(kn_has_flag(object, EXCEPTION_SUPPRESS_CONTEXT));
}

static void set_suppress(KilnVm *vm, void *object, KilnValue value) {
    kn_set_flag(writable(object, &(Exception){0}), EXCEPTION_SUPPRESS_CONTEXT, kn_truth(vm, value));
}

static KilnValue add_note(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue notes = kn_find_attr(vm, object, SYM(__notes__));
    if (!notes)
        kn_set_attr(vm, object, SYM(__notes__), kiln_value(kn_list_of(vm, 1, &args[0].value)));
    else if (kn_is_list(notes))
        kn_list_append(vm, (List *)notes, args[0].value);
    else
        kiln_raise(vm, &kiln_type_error, "Cannot add note: __notes__ is not a list");
    return KILN_NONE;
}

KN_TYPE(kiln_base_exception, "BaseException", Exception, TYPE_ATTRIBUTES, .kn_traced = 4,
        .members = KILN_MEMBERS(KILN_METHOD("__new__", exception_new, ANY_ARGUMENTS),
                                KILN_METHOD("__init__", exception_init, KILN_REST("args")),
                                KILN_METHOD("__str__", exception_str),
                                KILN_METHOD("__repr__", exception_repr),
                                KILN_METHOD("with_traceback", with_traceback,
                                            KILN_ANY("traceback")),
                                KILN_METHOD("add_note", add_note, KILN_TEXT("note")),
                                KILN_PROPERTY("args", get_args, set_args),
                                KILN_PROPERTY("__traceback__", get_traceback, set_traceback),
                                KILN_PROPERTY("__context__", get_context, set_context),
                                KILN_PROPERTY("__cause__", get_cause, set_cause),
                                KILN_PROPERTY("__suppress_context__", get_suppress, set_suppress)));

// ---- Exceptions with details --------------------------------------------------------------------

static KilnValue *details_of(const void *object) {
    return ((DetailedException *)object)->details;
}

KilnValue kn_exception_value(KilnValue exception) {
    return or_none(details_of(exception)[0]);
}

static void copy_details(KilnValue *details, const Tuple *from, size_t most) {
    for (size_t i = 0; i < most; i++)
        details[i] = i < from->count && from->items[i] != KILN_NONE ? from->items[i] : NULL;
}

static KilnValue positional_init(KilnVm *vm, void *object, const KilnArg *args) {
    copy_details(details_of(object), take_args(vm, object, args),
                 KN_COUNT(((DetailedException *)0)->details));
    return KILN_NONE;
}

static KilnValue exit_init(KilnVm *vm, void *object, const KilnArg *args) {
    positional_init(vm, object, args);
    if (args[0].as_rest.count > 1)
        details_of(object)[0] = kiln_value(args_of(object));
    return KILN_NONE;
}

static KilnValue key_error_str(KilnVm *vm, void *object, const KilnArg *args) {
    const Tuple *own = args_of(object);
    return own->count == 1 ? kiln_value(kn_str_printf(vm, "%R", own->items[0]))
                           : exception_str(vm, object, args);
}

static KilnValue import_error_init(KilnVm *vm, void *object, const KilnArg *args) {
    copy_details(details_of(object), take_args(vm, object, args), 1);
    details_of(object)[1] = args[1].value;
    details_of(object)[2] = args[2].value;
    return KILN_NONE;
}

enum { OS_NUMBER, OS_TEXT, OS_FILE, OS_OTHER_FILE = 4 };

static KilnValue os_error_init(KilnVm *vm, void *object, const KilnArg *args) {
    const Tuple *own = take_args(vm, object, args);
    if (own->count >= 2 && own->count <= 5)
        copy_details(details_of(object), own, 5);
    if (own->count >= 2 && details_of(object)[OS_FILE])
        ((Exception *)object)->args = kn_tuple_of(vm, 2, own->items);
    return KILN_NONE;
}

static KilnValue os_error_str(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue details[5];
    for (size_t i = 0; i < KN_COUNT(details); i++)
        details[i] = kn_hold(vm, details_of(object)[i]);
    if (!details[OS_FILE] && !(details[OS_NUMBER] && details[OS_TEXT]))
        return exception_str(vm, object, args);
    const char *format = !details[OS_FILE]        ? "[Errno %S] %S"
                         : details[OS_OTHER_FILE] ? "[Errno %S] %S: %R -> %R"
                                                  : "[Errno %S] %S: %R";
    return kiln_value(kn_str_printf(vm, format, or_none(details[OS_NUMBER]),
                                    or_none(details[OS_TEXT]), details[OS_FILE],
                                    details[OS_OTHER_FILE]));
}

static KilnValue syntax_error_init(KilnVm *vm, void *object, const KilnArg *args) {
    const Tuple *own = take_args(vm, object, args);
    copy_details(details_of(object), own, 1);
    if (own->count == 2)
        copy_details(details_of(object) + SYNTAX_FILE, kn_tuple_from(vm, args[0].as_rest.items[1]),
                     4);
    return KILN_NONE;
}

static KilnValue syntax_error_str(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue file = kn_hold(vm, details_of(object)[SYNTAX_FILE]),
              line = details_of(object)[SYNTAX_LINE];
    bool has_file = file && kn_is_str(file), has_line = kn_is_small(line);
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kn_print(&out, or_none(details_of(object)[SYNTAX_MESSAGE]), KILN_PRINT_STR);
    if (has_file) {
        const char *path = kn_str_string(vm, (const Str *)file), *slash = strrchr(path, '/');
        kiln_write_format(&out, has_line ? " (%s, line %S)" : " (%s)", slash ? slash + 1 : path,
                          line);
    } else if (has_line) {
        kiln_write_format(&out, " (line %S)", line);
    }
    return kiln_value(kn_writer_str(&out));
}

enum { CODEC_NAME, CODEC_OBJECT, CODEC_START, CODEC_END, CODEC_REASON };

static KilnValue codec_error_str(KilnVm *vm, void *object, const KilnArg *args) {
    KilnValue details[5];
    for (size_t i = 0; i < KN_COUNT(details); i++)
        details[i] = kn_hold(vm, or_none(details_of(object)[i]));
    if (!kn_is_small(details[CODEC_START]) || !kn_is_small(details[CODEC_END]))
        return exception_str(vm, object, args);
    intptr_t start = kn_small_value(details[CODEC_START]),
             last = kn_small_value(details[CODEC_END]) - 1;
    bool decoding = kiln_is_instance(object, &kn_unicode_decode_error);
    KilnValue culprit = start == last && (size_t)start < kn_length(vm, details[CODEC_OBJECT])
                            ? kn_get_item(vm, details[CODEC_OBJECT], kn_small(start))
                            : KILN_NONE;
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_format(&out, "'%S' codec can't %s ", details[CODEC_NAME],
                      decoding ? "decode" : "encode");
    if (kn_is_small(culprit)) {
        kiln_write_format(&out, "byte 0x%02x in position %zd", (unsigned)kn_small_value(culprit),
                          start);
    } else if (kn_is_str(culprit) && ((const Str *)culprit)->size) {
        const char *text = ((const Str *)culprit)->text;
        unsigned point = (unsigned)kn_utf8_next(&text);
        kiln_write_format(&out,
                          point <= 0xFF     ? "character '\\x%02x'"
                          : point <= 0xFFFF ? "character '\\u%04x'"
                                            : "character '\\U%08x'",
                          point);
        kiln_write_format(&out, " in position %zd", start);
    } else {
        kiln_write_format(&out, "%s in position %zd-%zd", decoding ? "bytes" : "characters", start,
                          last);
    }
    kiln_write_format(&out, ": %S", details[CODEC_REASON]);
    return kiln_value(kn_writer_str(&out));
}

#define DETAIL(name, position) KILN_FIELD(name, DetailedException, details[position])
#define INIT(function) KILN_METHOD("__init__", function, KILN_REST("args"))
#define DETAILED(variable, name, parent_type, table)                                      \
    KN_TYPE(variable, name, DetailedException, TYPE_ATTRIBUTES, .parent = &(parent_type), \
            .kn_traced = 9, .members = (table))

DETAILED(kiln_stop_iteration, "StopIteration", kiln_exception,
         KILN_MEMBERS(INIT(positional_init), DETAIL("value", 0)));
DETAILED(kiln_system_exit, "SystemExit", kiln_base_exception,
         KILN_MEMBERS(INIT(exit_init), DETAIL("code", 0)));
DETAILED(kiln_import_error, "ImportError", kiln_exception,
         KILN_MEMBERS(KILN_METHOD("__init__", import_error_init, KILN_REST("args"),
                                  KILN_OPTIONAL("name"), KILN_OPTIONAL("path")),
                      DETAIL("msg", 0), DETAIL("name", 1), DETAIL("path", 2)));
DETAILED(kiln_os_error, "OSError", kiln_exception,
         KILN_MEMBERS(INIT(os_error_init), KILN_METHOD("__str__", os_error_str),
                      DETAIL("errno", OS_NUMBER), DETAIL("strerror", OS_TEXT),
                      DETAIL("filename", OS_FILE), DETAIL("filename2", OS_OTHER_FILE)));
DETAILED(kiln_syntax_error, "SyntaxError", kiln_exception,
         KILN_MEMBERS(INIT(syntax_error_init), KILN_METHOD("__str__", syntax_error_str),
                      DETAIL("msg", SYNTAX_MESSAGE), DETAIL("filename", SYNTAX_FILE),
                      DETAIL("lineno", SYNTAX_LINE), DETAIL("offset", SYNTAX_OFFSET),
                      DETAIL("text", SYNTAX_TEXT)));

static const KilnMember codec_members[] = {
    INIT(positional_init),          KILN_METHOD("__str__", codec_error_str),
    DETAIL("encoding", CODEC_NAME), DETAIL("object", CODEC_OBJECT),
    DETAIL("start", CODEC_START),   DETAIL("end", CODEC_END),
    DETAIL("reason", CODEC_REASON), KILN_END};

DETAILED(kn_unicode_decode_error, "UnicodeDecodeError", kn_unicode_error, codec_members);
DETAILED(kn_unicode_encode_error, "UnicodeEncodeError", kn_unicode_error, codec_members);

// ---- The rest of the hierarchy ------------------------------------------------------------------

const KilnType kiln_key_error = {.base = KILN_STATIC(kiln_type_type),
                                 .name = "KeyError",
                                 .parent = &kn_lookup_error,
                                 .members = KILN_MEMBERS(KILN_METHOD("__str__", key_error_str))};

// X(linkage, variable, name, parent). Each comes after its parent, unless a header declares that.
// clang-format off
#define PLAIN_EXCEPTIONS(X) \
    X(, kiln_exception, "Exception", kiln_base_exception) \
    X(, kn_generator_exit, "GeneratorExit", kiln_base_exception) \
    X(, kiln_keyboard_interrupt, "KeyboardInterrupt", kiln_base_exception) \
    X(, kn_arithmetic_error, "ArithmeticError", kiln_exception) \
    X(static, floating_point_error, "FloatingPointError", kn_arithmetic_error) \
    X(, kiln_overflow_error, "OverflowError", kn_arithmetic_error) \
    X(, kiln_zero_division_error, "ZeroDivisionError", kn_arithmetic_error) \
    X(, kn_assertion_error, "AssertionError", kiln_exception) \
    X(, kiln_attribute_error, "AttributeError", kiln_exception) \
    X(, kiln_buffer_error, "BufferError", kiln_exception) \
    X(, kiln_eof_error, "EOFError", kiln_exception) \
    X(, kn_module_not_found_error, "ModuleNotFoundError", kiln_import_error) \
    X(, kn_lookup_error, "LookupError", kiln_exception) \
    X(, kiln_index_error, "IndexError", kn_lookup_error) \
    X(, kiln_memory_error, "MemoryError", kiln_exception) \
    X(, kn_name_error, "NameError", kiln_exception) \
    X(, kn_unbound_local_error, "UnboundLocalError", kn_name_error) \
    X(static, blocking_io_error, "BlockingIOError", kiln_os_error) \
    X(static, child_process_error, "ChildProcessError", kiln_os_error) \
    X(static, connection_error, "ConnectionError", kiln_os_error) \
    X(static, broken_pipe_error, "BrokenPipeError", connection_error) \
    X(static, connection_aborted_error, "ConnectionAbortedError", connection_error) \
    X(static, connection_refused_error, "ConnectionRefusedError", connection_error) \
    X(static, connection_reset_error, "ConnectionResetError", connection_error) \
    X(static, file_exists_error, "FileExistsError", kiln_os_error) \
    X(static, file_not_found_error, "FileNotFoundError", kiln_os_error) \
    X(static, interrupted_error, "InterruptedError", kiln_os_error) \
    X(static, is_a_directory_error, "IsADirectoryError", kiln_os_error) \
    X(static, not_a_directory_error, "NotADirectoryError", kiln_os_error) \
    X(static, permission_error, "PermissionError", kiln_os_error) \
    X(static, process_lookup_error, "ProcessLookupError", kiln_os_error) \
    X(, kiln_timeout_error, "TimeoutError", kiln_os_error) \
    X(static, reference_error, "ReferenceError", kiln_exception) \
    X(, kiln_runtime_error, "RuntimeError", kiln_exception) \
    X(, kiln_not_implemented_error, "NotImplementedError", kiln_runtime_error) \
    X(, kn_recursion_error, "RecursionError", kiln_runtime_error) \
    X(, kn_stop_async_iteration, "StopAsyncIteration", kiln_exception) \
    X(, kn_indentation_error, "IndentationError", kiln_syntax_error) \
    X(, kn_tab_error, "TabError", kn_indentation_error) \
    X(, kn_system_error, "SystemError", kiln_exception) \
    X(, kiln_type_error, "TypeError", kiln_exception) \
    X(, kiln_value_error, "ValueError", kiln_exception) \
    X(, kn_unicode_error, "UnicodeError", kiln_value_error) \
    X(static, warning, "Warning", kiln_exception) \
    X(static, deprecation_warning, "DeprecationWarning", warning) \
    X(static, runtime_warning, "RuntimeWarning", warning) \
    X(static, user_warning, "UserWarning", warning)
// clang-format on

#define DEFINE(linkage, variable, name, parent) linkage KILN_EXCEPTION(variable, name, parent);
PLAIN_EXCEPTIONS(DEFINE)

#define MEMBER(linkage, variable, name, parent) KILN_CLASS(variable),
const KilnMember *const kn_exception_members = KILN_MEMBERS(
    PLAIN_EXCEPTIONS(MEMBER) KILN_CLASS(kiln_base_exception), KILN_CLASS(kiln_key_error),
    KILN_CLASS(kiln_stop_iteration), KILN_CLASS(kiln_system_exit), KILN_CLASS(kiln_import_error),
    KILN_CLASS(kiln_os_error), KILN_CLASS(kiln_syntax_error), KILN_CLASS(kn_unicode_decode_error),
    KILN_CLASS(kn_unicode_encode_error), KILN_OBJECT("IOError", &kiln_os_error),
    KILN_OBJECT("EnvironmentError", &kiln_os_error));

const KilnType *kn_errno_type(int number) {
    static const struct {
        int number;
        const KilnType *type;
    } types[] = {
        {EAGAIN, &blocking_io_error},
        {EALREADY, &blocking_io_error},
        {EINPROGRESS, &blocking_io_error},
        {ECHILD, &child_process_error},
        {EPIPE, &broken_pipe_error},
        {ECONNABORTED, &connection_aborted_error},
        {ECONNREFUSED, &connection_refused_error},
        {ECONNRESET, &connection_reset_error},
        {EEXIST, &file_exists_error},
        {ENOENT, &file_not_found_error},
        {EINTR, &interrupted_error},
        {EISDIR, &is_a_directory_error},
        {ENOTDIR, &not_a_directory_error},
        {EACCES, &permission_error},
        {EPERM, &permission_error},
        {ESRCH, &process_lookup_error},
        {ETIMEDOUT, &kiln_timeout_error},
    };
    for (size_t i = 0; i < KN_COUNT(types); i++)
        if (types[i].number == number)
            return types[i].type;
    return &kiln_os_error;
}

// ---- Tracebacks ---------------------------------------------------------------------------------

static KilnValue get_next(KilnVm *vm, void *object) {
    return or_none(((const Traceback *)object)->next);
}

KN_TYPE(kn_traceback_type, "traceback", Traceback, 0, .kn_traced = 2, .sealed = true,
        .barriers = true,
        .members = KILN_MEMBERS(KILN_PROPERTY("tb_next", get_next, NULL),
                                KILN_READONLY_FIELD("tb_lineno", Traceback, line)));
