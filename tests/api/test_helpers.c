// The helpers of module.h, task.h and unicode.h that raise, each called as a native function would.
#include "support.h"

#include <kiln/task.h>
#include <kiln/unicode.h>

#include <errno.h>

KILN_SYMBOLS(size, __len__, __absent__);

#define SAME(value, text) assert_string_equal(kiln_to_string(vm, kiln_repr(vm, value)), text)

// ---- Values -------------------------------------------------------------------------------------

NATIVE_CASE(attributes_are_stored_and_deleted,
            "AttributeError: 'Thing' object has no attribute 'size'") {
    KilnValue thing = kiln_eval(vm, "type('Thing', (), {'__len__': lambda self: 7})()");
    kiln_store_attr(vm, thing, KILN_SYM(size), kiln_int(vm, 3));
    SAME(kiln_load_attr(vm, thing, KILN_SYM(size)), "3");
    assert_ptr_equal(kiln_intern(vm, kiln_string(vm, "size")), KILN_SYM(size));
    kiln_store_attr(vm, thing, KILN_SYM(__len__), KILN_NONE);
    SAME(kiln_call_special(vm, thing, KILN_SYM(__len__), 0, NULL), "7");
    assert_null(kiln_call_special(vm, thing, KILN_SYM(__absent__), 0, NULL));
    kiln_store_attr(vm, thing, KILN_SYM(size), NULL);
    kiln_load_attr(vm, thing, KILN_SYM(size));
}

NATIVE_CASE(questions_get_pythons_answers, "TypeError: unhashable type: 'list'") {
    KilnValue numbers = kiln_eval(vm, "(int, float)"), one = kiln_float(vm, 1);
    assert_true(kiln_instance_check(vm, KILN_TRUE, numbers));
    assert_false(kiln_instance_check(vm, KILN_NONE, numbers));
    assert_true(kiln_subclass_check(vm, kiln_value(&kiln_bool_type), numbers));
    assert_false(kiln_subclass_check(vm, kiln_value(&kiln_str_type), numbers));
    assert_true(kiln_is_callable(vm, kiln_value(&kiln_set_type)));
    assert_false(kiln_is_callable(vm, one));
    assert_true(kiln_equal(vm, one, KILN_TRUE));
    assert_false(kiln_equal(vm, one, KILN_NONE));
    assert_null(kiln_try_index(vm, one));
    SAME(kiln_try_index(vm, kiln_int(vm, 5)), "5");
    SAME(kiln_exact_int(vm, KILN_TRUE), "1");
    assert_int_equal(kiln_hash(vm, one), 1);
    kiln_hash(vm, kiln_list(vm, 0, NULL));
}

NATIVE_CASE(a_list_changes_in_place, "") {
    KilnValue list = kiln_eval(vm, "['a' * 20, 'b']");
    KilnValue first = kiln_hold(vm, kiln_items(vm, list).items[0]);
    assert_ptr_equal(kiln_operate_in_place(vm, KILN_ADD, list, kiln_string(vm, "cd")), list);
    kiln_delete_item(vm, list, kiln_int(vm, 0));
    kiln_list_store(vm, list, 0, KILN_NONE);
    SAME(kiln_list_pop(vm, list), "'d'");
    SAME(list, "[None, 'c']");
    assert_true(kiln_contains(vm, list, KILN_NONE));
    assert_false(kiln_contains(vm, list, first));
    kiln_collect(vm);
    SAME(first, "'aaaaaaaaaaaaaaaaaaaa'");
}

NATIVE_CASE(a_loan_holds_a_buffer_in_place,
            "BufferError: Existing exports of data: object cannot be re-sized") {
    KilnValue array = kiln_eval(vm, "bytearray(b'abc')");
    assert_true(kiln_has_buffer(array) && !kiln_has_buffer(KILN_NONE));
    KilnLoan loan;
    ((char *)kiln_start_loan(vm, &loan, array).data)[0] = 'x';
    kiln_end_loan(&loan);
    assert_null(loan.lender);
    kiln_check_resize(vm, (void *)array);
    assert_memory_equal(kiln_to_buffer(vm, array, false).data, "xbc", 3);
    kiln_check_resize(vm, (void *)array);
}

NATIVE_CASE(a_weak_value_dies_with_its_target, "") {
    RUN(vm, "class Thing: pass\nthing = Thing(); deaths = []");
    size_t mark = kiln_arena_save(vm);
    KilnValue weak =
        kiln_weak(vm, kiln_eval(vm, "thing"), kiln_eval(vm, "lambda: deaths.append(1)"));
    assert_ptr_equal(kiln_weak_target(vm, weak), kiln_eval(vm, "thing"));
    kiln_keep(vm, weak);
    kiln_arena_restore(vm, mark);
    RUN(vm, "del thing");
    kiln_collect(vm);
    kiln_safe_point(vm);
    assert_null(kiln_weak_target(vm, weak));
    EXPECT(vm, "deaths", "[1]");
}

NATIVE_CASE(garbage_is_found_soon_on_request, "") {
    RUN(vm,
        "deaths = []\nclass Thing:\n    def __del__(self): deaths.append(1)\nThing(); del Thing");
    kiln_collect_soon(vm);
    kiln_safe_point(vm);
    EXPECT(vm, "deaths", "[1]");
}

NATIVE_CASE(postponed_finalizers_run_afterwards, "") {
    KilnCleanup outer, inner;
    kiln_postpone_finalizers(vm, &outer);
    kiln_postpone_finalizers(vm, &inner);
    RUN(vm, "deaths = []\nclass Thing:\n    def __del__(self): deaths.append(1)\nThing()");
    kiln_finish(vm, &inner);
    kiln_collect(vm);
    kiln_safe_point(vm);
    EXPECT(vm, "deaths", "[]");
    kiln_finish(vm, &outer);
    kiln_safe_point(vm);
    EXPECT(vm, "deaths", "[1]");
}

// ---- A container that holds its item in memory of its own ---------------------------------------

typedef struct Cell {
    KilnObject base;
    KilnValue *item;
} Cell;

static void cell_trace(KilnVm *vm, void *object) {
    const Cell *self = object;
    if (self->item) {
        kiln_mark(vm, kiln_memory_value(self->item));
        kiln_mark_values(vm, self->item, 1);
    }
}

static void cell_print(KilnVm *vm, void *object, KilnWriter *out, KilnPrint kind) {
    KilnPrinting printing;
    if (!kiln_print_enter(vm, &printing, object)) {
        kiln_write(out, "...", 3);
        return;
    }
    kiln_write_format(out, "Cell(%R)", *((Cell *)object)->item);
    kiln_print_leave(vm, &printing);
}

static KILN_TYPE(cell_type, "Cell", Cell, .trace = cell_trace, .print = cell_print,
                 .barriers = true);

NATIVE_CASE(a_traced_item_lives_and_prints_once, "") {
    Cell *cell = kiln_new(vm, &cell_type);
    size_t mark = kiln_arena_save(vm);
    cell->item = kiln_memory(vm, sizeof(KilnValue));
    kiln_barrier(vm, kiln_memory_value(cell->item));
    *cell->item = kiln_tuple(vm, 2, (KilnValue[]){kiln_value(cell), kiln_string(vm, "kept")});
    kiln_barrier(vm, *cell->item);
    kiln_arena_restore(vm, mark);
    kiln_collect(vm);
    SAME(kiln_value(cell), "Cell((..., 'kept'))");
}

// ---- Errors and output --------------------------------------------------------------------------

NATIVE_CASE(an_errno_chooses_its_class,
            "FileNotFoundError: [Errno 2] No such file or directory: 'a'") {
    kiln_raise_errno(vm, ENOENT, kiln_string(vm, "a"));
}

NATIVE_CASE(a_traceback_is_written, "KeyError: 1") {
    assert_int_equal(kiln_run(vm, "{}[1]"), KILN_ERROR);
    KilnValue error = kiln_hold(vm, kiln_error(vm));
    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_traceback(&out, error);
    assert_non_null(
        strstr(kiln_to_string(vm, kiln_writer_str(&out)), "line 1, in <module>\nKeyError"));
    kiln_raise_value(vm, error);
}

// NOLINTNEXTLINE(misc-no-recursion)
static int descend(KilnVm *vm, const volatile int *above) {
    kiln_check_stack(vm);
    volatile int depth = *above + 1;
    return depth ? descend(vm, &depth) + depth : 0;
}

static void dive(KilnVm *vm, void *data) {
    descend(vm, &(int){0});
}

static void write_what_is_buffered(KilnVm *vm) {
    kiln_output(vm, KILN_STDOUT, "c", 1);
}

static void output_and_depth_follow_the_config(void **state) {
    Output output = {0};
    KilnConfig config = {.write = collect_output, .context = &output, .stack_size = 100000};
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    assert_false(kiln_output_is_terminal(vm, KILN_STDOUT));
    kiln_output(vm, KILN_STDOUT, "abc", 2);
    assert_string_equal(output.streams[KILN_STDOUT], "ab");
    kiln_set_flusher(vm, write_what_is_buffered);
    kiln_flush(vm);
    assert_string_equal(output.streams[KILN_STDOUT], "abc");
    assert_int_equal(kiln_protect(vm, dive, NULL), KILN_ERROR);
    assert_non_null(strstr(kiln_error_text(vm), "RecursionError"));
    assert_int_equal(kiln_close(vm), KILN_OK);
}

// ---- The VM's affairs ---------------------------------------------------------------------------

extern const KilnModule kiln_module_probe;

static KilnValue caller(KilnVm *vm, void *state, const KilnArg *args) {
    assert_ptr_equal(kiln_state(vm, &kiln_module_probe), state);
    assert_null(kiln_frame(vm, 2));
    const char *name;
    uint32_t line;
    assert_null(kiln_frame_place(vm, 2, &name, &line));
    assert_non_null(kiln_frame_place(vm, 1, &name, &line));
    assert_string_equal(name, "<module>");
    kiln_warn(vm, &kiln_runtime_warning, "%d deep", 2);
    return kiln_get_attr(vm, kiln_frame(vm, 1), "f_lineno");
}

KILN_MODULE(probe, .state_size = 1, .members = KILN_MEMBERS(KILN_FUNCTION("caller", caller)));

static bool invent(KilnVm *vm, const char *name, KilnValue folders, KilnSource *found) {
    *found = (KilnSource){.text = kiln_string(vm, "import probe\ndef ask(): return probe.caller()"),
                          .file_name = kiln_string(vm, name)};
    return strcmp(name, "invented") == 0;
}

NATIVE_CASE(an_importer_a_frame_and_a_warning, "") {
    kiln_set_importer(vm, invent);
    assert_null(kiln_import_if_linked(vm, "json"));
    assert_ptr_equal(kiln_import_if_linked(vm, "gc"), kiln_import(vm, "gc"));
    RUN(vm, "class Log(list): write = list.append\nlog = Log()");
    kiln_set_setting(vm, KILN_SETTING_STDERR, kiln_eval(vm, "log"));
    RUN(vm, "import invented\n\nline = invented.ask()");
    EXPECT(vm, "line, 'RuntimeWarning: 2 deep' in ''.join(log)", "(3, True)");
}

NATIVE_CASE(the_linked_modules_are_listed_once_and_in_order, "") {
    kiln_set_attr(vm, kiln_import(vm, "__main__"), "names", kiln_linked_modules(vm));
    EXPECT(vm, "names == sorted(set(names)), 'probe' in names, 'json' in names",
           "(True, True, False)");
}

static KilnValue name_nothing(KilnVm *vm, KilnValue number) {
    return NULL;
}

static void a_dialect_belongs_to_one_vm(void **state) {
    static const KilnDialect dialect = {.name_errno = name_nothing};
    KilnVm *strict, *lenient;
    assert_int_equal(kiln_open(&strict, NULL), KILN_OK);
    assert_int_equal(kiln_open(&lenient, &(KilnConfig){.dialect = &dialect}), KILN_OK);
    assert_null(kiln_dialect(strict));
    assert_ptr_equal(kiln_dialect(lenient), &dialect);
    EXPECT(lenient, "bytearray([257])[0]", "1");
    assert_null(kiln_eval(strict, "bytearray([257])"));
    assert_non_null(strstr(kiln_error_text(strict), kiln_dialect_hint(true)));
    assert_string_equal(kiln_dialect_hint(false), "");
    kiln_close(lenient);
    kiln_close(strict);
}

// ---- Tasks --------------------------------------------------------------------------------------

static void count_run(KilnVm *vm, void *data) {
    ++*(int *)data;
}

static void note_supervision(KilnVm *vm) {
    kiln_append(vm, kiln_eval(vm, "log"), kiln_string(vm, "supervised"));
}

static void log_twice(KilnVm *vm, void *name) {
    for (int i = 0; i < 2; i++) {
        kiln_append(vm, kiln_eval(vm, "log"), kiln_string(vm, name));
        kiln_safe_point(vm);
    }
}

NATIVE_CASE(postponed_tasks_run_afterwards_and_the_urgent_first, "") {
    RUN(vm, "log = []");
    KilnCleanup postponed;
    kiln_postpone_tasks(vm, &postponed);
    KilnTask task = {.name = "log", .run = log_twice, .data = "ordinary", .once = true};
    kiln_start_task(vm, &task);
    task.data = "urgent";
    task.urgent = true;
    kiln_start_task(vm, &task);
    kiln_safe_point(vm);
    EXPECT(vm, "log", "[]");
    kiln_finish(vm, &postponed);
    kiln_safe_point(vm);
    EXPECT(vm, "log", "['urgent', 'urgent', 'ordinary', 'ordinary']");

    RUN(vm, "log.clear()");
    kiln_supervise_tasks(vm, note_supervision);
    kiln_start_task(vm, &task);
    kiln_safe_point(vm);
    EXPECT(vm, "log", "['urgent', 'supervised', 'urgent']");
}

NATIVE_CASE(held_signals_wait_for_their_task, "") {
    static int runs;
    runs = 0;
    KilnValue value = kiln_call(vm, kiln_value(&kiln_event_type), 0, NULL);
    KilnEvent *event = kiln_to_event(vm, value);
    KilnValue task = kiln_start_task(
        vm, &(KilnTask){
                .name = "count", .event = event, .run = count_run, .data = &runs, .keep = value});
    assert_true(kiln_contains(vm, kiln_list_tasks(vm), task));
    assert_false(kiln_hold_tasks(vm, true));
    kiln_signal(event);
    kiln_signal(event);
    kiln_safe_point(vm);
    assert_true(kiln_take_signal(event));
    assert_int_equal(runs, 0);
    assert_true(kiln_hold_tasks(vm, false));
    kiln_wait_until(vm, KILN_NEVER);
    assert_int_equal(runs, 1);
    assert_false(kiln_take_signal(event));
    kiln_end_task(vm, task);
    SAME(kiln_list_tasks(vm), "[]");
}

// ---- Characters ---------------------------------------------------------------------------------

NATIVE_CASE(characters_are_read_and_written, "") {
    KilnValue str = kiln_string(vm, "aé€z");
    assert_int_equal(kiln_str_offset(vm, str, 3), 6);
    assert_int_equal(kiln_str_index(vm, str, 3), 2);
    SAME(kiln_substring(vm, str, 1, 6), "'é€'");
    const char *text = "é€";
    uint32_t letter = kiln_read_code_point(&text);
    assert_string_equal(text, "€");
    assert_int_equal(kiln_character_properties(vm, letter) & (KILN_IS_LOWER | KILN_IS_UPPER),
                     KILN_IS_LOWER);
    assert_true(kiln_is_whitespace(0x2003) && !kiln_is_whitespace(letter));
    assert_int_equal(kiln_character_named(vm, kiln_string(vm, "EURO SIGN")), 0x20AC);

    KilnWriter out;
    kiln_writer_open(vm, &out);
    kiln_write_code_point(&out, kiln_simple_case(vm, letter, KILN_CASE_UPPER));
    *kiln_write_reserve(&out, 1000) = '!';
    out.size++;
    SAME(kiln_writer_bytes(&out), "b'\\xc3\\x89!'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_VM(attributes_are_stored_and_deleted),
        IN_A_VM(questions_get_pythons_answers),
        IN_A_VM(a_list_changes_in_place),
        IN_A_VM(a_loan_holds_a_buffer_in_place),
        IN_A_VM(a_weak_value_dies_with_its_target),
        IN_A_VM(garbage_is_found_soon_on_request),
        IN_A_VM(postponed_finalizers_run_afterwards),
        IN_A_VM(a_traced_item_lives_and_prints_once),
        IN_A_VM(an_errno_chooses_its_class),
        IN_A_VM(a_traceback_is_written),
        cmocka_unit_test(output_and_depth_follow_the_config),
        IN_A_VM(an_importer_a_frame_and_a_warning),
        IN_A_VM(the_linked_modules_are_listed_once_and_in_order),
        cmocka_unit_test(a_dialect_belongs_to_one_vm),
        IN_A_VM(postponed_tasks_run_afterwards_and_the_urgent_first),
        IN_A_VM(held_signals_wait_for_their_task),
        IN_A_VM(characters_are_read_and_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
