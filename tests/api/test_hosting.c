// What a host of plug-ins or the wrapper of a library uses: its own data, functions and modules
// that are made at run time, paths, text in structs, and numbers in messages.
#include "support.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    KilnObject base;
    char name[8];
    char code[4];
    int number;
    KilnValue tag;
} Record;

static KILN_TYPE(record_type, "hosting.Record", Record,
                 .members = KILN_MEMBERS(KILN_FIELD("name", Record, name),
                                         KILN_READONLY_FIELD("code", Record, code),
                                         KILN_FIELD("number", Record, number),
                                         KILN_FIELD("tag", Record, tag)));

static KilnValue read_context(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, *(const int *)kiln_context(vm));
}

static KilnValue path_and_number(KilnVm *vm, void *state, const KilnArg *args) {
    const char *path = args[0].as_string;
    KilnValue pair[] = {kiln_bytes(vm, path, strlen(path)), kiln_int(vm, args[1].as_int)};
    return kiln_tuple(vm, 2, pair);
}

static KilnValue refuse(KilnVm *vm, void *state, const KilnArg *args) {
    kiln_raise(vm, &kiln_value_error, "%f is over %.1f in %s", args[0].as_float, 2.5, "size");
}

static KilnValue unknown(KilnVm *vm, void *state, const KilnArg *args) {
    kiln_raise(vm, &kiln_type_error, "%q");
}

KILN_MODULE(hosting,
            .members = KILN_MEMBERS(KILN_FUNCTION("context", read_context),
                                    KILN_FUNCTION("path", path_and_number, KILN_PATH("path"),
                                                  KILN_INT_OR("number", 7)),
                                    KILN_FUNCTION("refuse", refuse, KILN_FLOAT("x")),
                                    KILN_FUNCTION("unknown", unknown)));

static void define(KilnVm *vm, const char *name, KilnValue value) {
    assert_true(kiln_set_attr(vm, kiln_import(vm, "__main__"), name, value));
}

static void each_vm_has_its_hosts_context(void **state) {
    int numbers[] = {4, 5};
    KilnVm *vms[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(kiln_open(&vms[i], &(KilnConfig){.context = &numbers[i]}), KILN_OK);
    EXPECT(vms[0], "__import__('hosting').context()", "4");
    EXPECT(vms[1], "__import__('hosting').context()", "5");
    assert_null(kiln_context(*state));
    for (int i = 0; i < 2; i++)
        kiln_close(vms[i]);
}

// ---- Functions ----------------------------------------------------------------------------------

typedef struct {
    double factor;
    int releases;
} Scale;

static KilnValue scale(KilnVm *vm, void *object, const KilnArg *args) {
    return kiln_float(vm, ((Scale *)object)->factor * args[0].as_float + args[1].as_float);
}

static void count_release(void *data) {
    ((Scale *)data)->releases++;
}

// The name and the declaration are gone once this has returned.
__attribute__((noinline)) static KilnValue make_scale(KilnVm *vm, Scale *data, double offset) {
    char name[16];
    snprintf(name, sizeof name, "times_%d", (int)data->factor);
    return kiln_function(vm, name,
                         KILN_NATIVE(scale, KILN_FLOAT("x"), KILN_FLOAT_OR("plus", offset)), data,
                         count_release);
}

static void a_function_has_data_of_its_own(void **state) {
    Scale twice = {.factor = 2}, thrice = {.factor = 3};
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, NULL), KILN_OK);
    size_t mark = kiln_arena_save(vm);
    define(vm, "twice", make_scale(vm, &twice, 0.5));
    define(vm, "thrice", make_scale(vm, &thrice, 0.25));
    kiln_arena_restore(vm, mark);
    kiln_collect(vm);
    EXPECT(vm, "twice(4), thrice(4), thrice(plus=1, x=2)", "(8.5, 12.25, 7.0)");
    EXPECT(vm, "twice, twice.__name__, twice.__self__, twice == thrice",
           "(<built-in function times_2>, 'times_2', None, False)");
    EXPECT(vm, "twice('a')", "TypeError: times_2() argument 'x' must be a real number, not str");
    EXPECT(vm, "type('Holder', (), {'f': twice})().f(1)", "2.5");
    RUN(vm, "del twice");
    kiln_arena_restore(vm, mark);
    kiln_collect(vm);
    assert_int_equal(twice.releases, 1);
    assert_int_equal(thrice.releases, 0);
    kiln_close(vm);
    assert_int_equal(twice.releases, 1);
    assert_int_equal(thrice.releases, 1);
}

static void data_is_released_once_if_there_is_no_room(void **state) {
    enum { MOST = 2000 };
    static Scale all[MOST];
    memset(all, 0, sizeof all);
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.memory_limit = 96 << 10}), KILN_OK);
    size_t mark = kiln_arena_save(vm);
    int made = 0;
    while (make_scale(vm, &all[made], 0))
        assert_true(++made < MOST);
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_memory_error));
    assert_int_equal(all[made].releases, 1);
    kiln_arena_restore(vm, mark);
    kiln_close(vm);
    for (int i = 0; i <= made; i++)
        assert_int_equal(all[i].releases, 1);
}

// ---- Modules ------------------------------------------------------------------------------------

static KilnValue load(KilnVm *vm, const char *name, const char *source) {
    return kiln_load_source(vm, name, source, strlen(source), "plugin.py");
}

static void source_becomes_a_module(void **state) {
    KilnVm *vm = *state;
    KilnValue first = load(vm, "rules", "\xEF\xBB\xBFlimit = 1\r\ndef get(): return limit\r\n");
    assert_ptr_equal(first, kiln_import(vm, "rules"));
    RUN(vm, "import rules as old; limit = 9");
    EXPECT(vm, "old.get(), old.__name__, old.__file__", "(1, 'rules', 'plugin.py')");

    assert_null(load(vm, "rules", "limit = 2; 1 / 0"));
    assert_string_equal(kiln_error_text(vm), "ZeroDivisionError: division by zero");
    assert_null(load(vm, "rules", "limit ="));
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_syntax_error));
    assert_ptr_equal(first, kiln_import(vm, "rules"));
    assert_null(load(vm, "broken", "1 / 0"));
    EXPECT(vm, "__import__('broken')", "ModuleNotFoundError: No module named 'broken'");

    assert_non_null(load(vm, "rules", "limit = 3"));
    assert_null(kiln_error(vm));
    EXPECT(vm, "__import__('rules').limit, old.get()", "(3, 1)");

    assert_non_null(load(vm, "rules.inner", "from . import limit"));
    EXPECT(vm, "__import__('rules.inner').inner.limit", "3");
    assert_null(load(vm, "absent.inner", ""));
    assert_string_equal(kiln_error_text(vm), "ModuleNotFoundError: No module named 'absent'");
    assert_null(load(vm, "", ""));
    assert_string_equal(kiln_error_text(vm), "ValueError: Empty module name");
}

static void a_traceback_is_text(void **state) {
    KilnVm *vm = *state;
    assert_null(kiln_error_traceback(vm));
    assert_null(load(vm, "rules", "def f():\n    raise KeyError(1) from OSError('why')\nf()"));
    const char *whole = kiln_error_traceback(vm), *line = kiln_error_text(vm);
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_key_error));
    kiln_collect(vm);
    assert_string_equal(line, "KeyError: 1");
    assert_string_equal(
        whole, "OSError: why\n\nThe above exception was the direct cause of the following "
               "exception:\n\nTraceback (most recent call last):\n"
               "  File \"plugin.py\", line 3, in <module>\n  File \"plugin.py\", line 2, in f\n"
               "KeyError: 1\n");
    size_t mark = kiln_arena_save(vm);
    for (int i = 0; i < 50; i++)
        assert_non_null(kiln_error_traceback(vm));
    assert_int_equal(kiln_arena_save(vm), mark);
}

// ---- Instances, fields and parameters -----------------------------------------------------------

static void a_host_makes_an_instance(void **state) {
    KilnVm *vm = *state;
    size_t mark = kiln_arena_save(vm);
    Record fields = {.name = "caf\xC3\xA9", .number = 3, .tag = kiln_string(vm, "a tag")};
    define(vm, "record", kiln_instance(vm, &record_type, &fields));
    define(vm, "blank", kiln_instance(vm, &record_type, NULL));
    kiln_arena_restore(vm, mark);
    kiln_collect(vm);
    EXPECT(vm, "type(record).__name__, ascii(record.name), record.number, record.tag",
           "('Record', \"'caf\\\\xe9'\", 3, 'a tag')");
    EXPECT(vm, "blank.name, blank.number, blank.tag", "('', 0, None)");
    assert_null(kiln_repr(vm, kiln_instance(vm, &kiln_list_type, NULL)));
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_type_error));
}

static void an_array_of_char_is_a_str(void **state) {
    KilnVm *vm = *state;
    Record fields = {.code = {'f', 'u', 'l', 'l'}, .number = -1};
    Record *record = (Record *)kiln_instance(vm, &record_type, &fields);
    define(vm, "record", kiln_value(record));
    EXPECT(vm, "record.code", "'full'");
    RUN(vm, "record.name = 'seventh'; record.name = 'ab'");
    assert_memory_equal(record->name, "ab\0\0\0\0\0", 8);
    assert_string_equal(failure(vm, "record.name = 'eighth\\xe9'"),
                        "ValueError: attribute 'name' has room for 7 bytes, not 8");
    assert_string_equal(failure(vm, "record.name = b'a'"),
                        "TypeError: attribute 'name' must be str, not bytes");
    assert_non_null(strstr(failure(vm, "record.name = 'a\\0'"), "ValueError: embedded null"));
    assert_non_null(strstr(failure(vm, "record.name = '\\udc80'"), "Unicode"));
    assert_string_equal(failure(vm, "record.code = 'a'"),
                        "AttributeError: attribute 'code' is not writable");
    EXPECT(vm, "record.name, record.code", "('ab', 'full')");
    record->name[0] = '\xFF';
    assert_non_null(strstr(shown(vm, "record.name"), "UnicodeDecodeError"));
}

static void a_path_is_a_str_or_bytes_or_stands_for_one(void **state) {
    KilnVm *vm = *state;
    RUN(vm, "from hosting import path\n"
            "class Place:\n"
            "    def __init__(self, name): self.name = name\n"
            "    def __fspath__(self): return self.name\n"
            "class Odd(str):\n"
            "    def encode(self, *how): return 1");
    EXPECT(vm, "path('a b', 1), path(b'\\xff'), path(number=2, path='\\xe9')",
           "((b'a b', 1), (b'\\xff', 7), (b'\\xc3\\xa9', 2))");
    EXPECT(vm, "path(Place('\\udcff')), path(Place(b'b')), path(Odd('\\udc80')), path('')",
           "((b'\\xff', 7), (b'b', 7), (b'\\x80', 7), (b'', 7))");
    EXPECT(vm, "path(3)", "TypeError: expected str, bytes or os.PathLike object, not int");
    EXPECT(vm, "path(Place(None))",
           "TypeError: expected str, bytes or os.PathLike object, not NoneType");
    EXPECT(vm, "path('a\\0b')", "ValueError: embedded null byte");
    EXPECT(vm, "path()", "TypeError: path() missing required argument 'path'");
    assert_non_null(strstr(shown(vm, "path('\\ud800')"), "UnicodeEncodeError"));
}

static void compare_with_printf(KilnVm *vm, void *data) {
    static const char *const formats[] = {"%f", "%lf",  "%.0f", "%.f",   "%8.2f", "%08.2f",
                                          "%e", "%.3e", "%g",   "%.10g", "%12g"};
    static const double numbers[] = {0, -0.0, 0.5, 2.5, -1.005, 1e-7, 123456789.125, 1e22};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        for (size_t j = 0; j < sizeof numbers / sizeof *numbers; j++) {
            char expected[64];
            snprintf(expected, sizeof expected, formats[i], numbers[j]);
            KilnWriter out;
            kiln_writer_open(vm, &out);
            kiln_write_format(&out, formats[i], numbers[j]);
            assert_string_equal(kiln_to_string(vm, kiln_writer_str(&out)), expected);
        }
    }
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_format(&out, "%d %.*f %.*f %g %f %s", 1, 2, 0.126, -1, 0.5, -INFINITY, NAN, "end");
    assert_string_equal(kiln_to_string(vm, kiln_writer_str(&out)), "1 0.13 0.500000 -inf nan end");
}

static void a_message_takes_doubles(void **state) {
    KilnVm *vm = *state;
    EXPECT(vm, "__import__('hosting').refuse(3)", "ValueError: 3.000000 is over 2.5 in size");
    EXPECT(vm, "__import__('hosting').unknown()", "ValueError: a C format has the unknown '%q'");
    assert_int_equal(kiln_protect(vm, compare_with_printf, NULL), KILN_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_VM(each_vm_has_its_hosts_context),
        cmocka_unit_test(a_function_has_data_of_its_own),
        cmocka_unit_test(data_is_released_once_if_there_is_no_room),
        IN_A_VM(source_becomes_a_module),
        IN_A_VM(a_traceback_is_text),
        IN_A_VM(a_host_makes_an_instance),
        IN_A_VM(an_array_of_char_is_a_str),
        IN_A_VM(a_path_is_a_str_or_bytes_or_stands_for_one),
        IN_A_VM(a_message_takes_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
