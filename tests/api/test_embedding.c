// kiln.h, as a host uses it.
#include "support.h"

#include <stdlib.h>

static const char busy_program[] = "words = {str(n) * 3: [n, n / 7] for n in range(150)}\n"
                                   "class Loop: pass\n"
                                   "loop = Loop(); loop.self = loop";

typedef struct Account {
    size_t bytes, most_bytes, blocks, calls, failing_call;
} Account;

static void *allocate(void *context, size_t size) {
    Account *account = context;
    if (++account->calls == account->failing_call)
        return NULL;
    account->bytes += size;
    if (account->bytes > account->most_bytes)
        account->most_bytes = account->bytes;
    account->blocks++;
    return malloc(size);
}

static void release(void *context, void *block, size_t size) {
    Account *account = context;
    account->bytes -= size;
    account->blocks--;
    free(block);
}

static KilnConfig accounted(Account *account) {
    return (KilnConfig){
        .allocate = allocate, .release = release, .write = discard, .context = account};
}

static void closing_returns_every_byte(void **state) {
    Account account = {0};
    KilnConfig config = accounted(&account);
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    RUN(vm, busy_program);
    assert_true(account.bytes > 10000);
    assert_int_equal(kiln_close(vm), KILN_OK);
    assert_int_equal(account.bytes, 0);
    assert_int_equal(account.blocks, 0);
}

static void large_garbage_does_not_outrun_the_collector(void **state) {
    Account account = {0};
    KilnConfig config = accounted(&account);
    config.collector_step = 1024;
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    RUN(vm, busy_program);
    RUN(vm, "for _ in range(60): block = bytearray(200_000)\n"
            "for _ in range(60): block = [None] * 25_000");
    assert_in_range(account.most_bytes, 200000, 2500000);
    assert_int_equal(kiln_close(vm), KILN_OK);
}

static void opening_without_memory_fails_cleanly(void **state) {
    Account account = {.failing_call = 1};
    KilnConfig config = accounted(&account);
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_ERROR);
    assert_null(vm);
    assert_int_equal(account.blocks, 0);
    assert_int_equal(kiln_close(NULL), KILN_OK);
}

static void a_vm_lives_in_a_fixed_buffer(void **state) {
    static char buffer[128 * 1024];
    Account account = {0};
    KilnConfig config = accounted(&account);
    config.buffer = buffer + 1;
    config.buffer_size = sizeof buffer - 1;
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    RUN(vm, busy_program);
    assert_true(kiln_heap_used(vm) + kiln_heap_free(vm) < sizeof buffer);
    assert_string_equal(failure(vm, "bytes(200000)"), "MemoryError");
    EXPECT(vm, "len(words)", "150");
    assert_int_equal(kiln_close(vm), KILN_OK);
    assert_int_equal(account.calls, 0);
}

static void two_vms_share_nothing(void **state) {
    KilnVm *first = *state, *second;
    assert_int_equal(kiln_open(&second, &(KilnConfig){.core_only = true}), KILN_OK);
    RUN(first, "import test_embedding as m; m.add.note = 1; m.add = 5; x = 1");
    EXPECT(second, "x", "NameError: name 'x' is not defined");
    RUN(second, "from test_embedding import add");
    EXPECT(second, "add(1), hasattr(add, 'note')", "(2, False)");
    assert_int_equal(kiln_close(second), KILN_OK);
}

static void a_host_calls_python(void **state) {
    KilnVm *vm = *state;
    KilnValue module = kiln_import(vm, "test_embedding"), add = kiln_get_attr(vm, module, "add");
    KilnValue args[] = {kiln_int(vm, INT64_MAX - 2), kiln_int(vm, 2)}, keywords = kiln_dict(vm);
    assert_true(kiln_to_int(vm, kiln_call(vm, add, 2, args)) == INT64_MAX);
    assert_int_equal(kiln_to_int(vm, kiln_call_method(vm, module, "add", 1, args + 1)), 3);
    assert_true(kiln_set_item(vm, keywords, kiln_string(vm, "b"), kiln_float(vm, 0.5)));
    assert_true(kiln_to_float(vm, kiln_call_keywords(vm, add, 1, args + 1, keywords)) == 2.5);
    assert_null(kiln_error(vm));
}

static void an_error_travels_down_a_chain_of_calls(void **state) {
    KilnVm *vm = *state;
    KilnValue result = kiln_call_method(vm, kiln_import(vm, "test_embedding"), "fail", 0, NULL);
    assert_null(kiln_to_string(vm, kiln_str(vm, result)));
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_key_error));
    assert_string_equal(kiln_error_text(vm), "KeyError: 'missing'");
    kiln_clear_error(vm);
    assert_null(kiln_error_text(vm));

    assert_null(kiln_import(vm, "absent"));
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_import_error));
    assert_int_equal(kiln_to_int(vm, kiln_eval(vm, "2 ** 64")), 0);
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_overflow_error));
    assert_int_equal(kiln_run(vm, "raise SystemExit(7)"), KILN_ERROR);
    assert_int_equal(kiln_report_error(vm), 7);
    assert_int_equal(kiln_report_error(vm), 0);
}

#define FIRST "ZeroDivisionError: division by zero"
#define FAILS_FIRST(call) (assert_false(call), assert_string_equal(kiln_error_text(vm), FIRST))

// The NULL of a call that failed, after which others have succeeded.
static KilnValue lost(KilnVm *vm) {
    KilnValue null = kiln_eval(vm, "1 / 0");
    kiln_call_method(vm, kiln_import(vm, "test_embedding"), "add", 1,
                     &(KilnValue){kiln_eval(vm, "1")});
    RUN(vm, "pass");
    kiln_collect(vm);
    assert_null(kiln_error(vm));
    return null;
}

static void every_function_takes_the_null_of_a_failure(void **state) {
    KilnVm *vm = *state;
    KilnValue list = kiln_eval(vm, "[1]"), function = kiln_eval(vm, "lambda x: 1");
    KilnValue (*const unary[])(KilnVm *, KilnValue) = {kiln_str, kiln_repr, kiln_iterate,
                                                       kiln_next};
    for (size_t i = 0; i < sizeof unary / sizeof *unary; i++)
        FAILS_FIRST(unary[i](vm, lost(vm)));
    FAILS_FIRST(kiln_to_bool(vm, lost(vm)));
    FAILS_FIRST(kiln_to_int(vm, lost(vm)));
    FAILS_FIRST(kiln_to_float(vm, lost(vm)) != 0);
    FAILS_FIRST(kiln_length(vm, lost(vm)));
    FAILS_FIRST(kiln_keep(vm, lost(vm)));
    FAILS_FIRST(kiln_call(vm, lost(vm), 0, NULL));
    FAILS_FIRST(kiln_call(vm, function, 1, &(KilnValue){lost(vm)}));
    FAILS_FIRST(kiln_call_method(vm, lost(vm), "pop", 0, NULL));
    FAILS_FIRST(kiln_call_keywords(vm, function, 1, &list, lost(vm)));
    FAILS_FIRST(kiln_tuple(vm, 2, (KilnValue[]){list, lost(vm)}));
    FAILS_FIRST(kiln_list(vm, 2, (KilnValue[]){lost(vm), list}));
    FAILS_FIRST(kiln_get_attr(vm, lost(vm), "x"));
    FAILS_FIRST(kiln_set_attr(vm, function, "x", lost(vm)));
    FAILS_FIRST(kiln_get_item(vm, list, lost(vm)));
    FAILS_FIRST(kiln_set_item(vm, list, kiln_int(vm, 0), lost(vm)));
    FAILS_FIRST(kiln_append(vm, function, lost(vm)));
    kiln_release(vm, lost(vm));
    assert_null(kiln_type_of(lost(vm)));
    assert_false(kiln_is_instance(lost(vm), &kiln_object_type));
    assert_false(kiln_is_instance(list, kiln_type_of(lost(vm))));
}

static const char *lost_string(KilnVm *vm) {
    const char *null = kiln_to_string(vm, lost(vm));
    RUN(vm, "pass");
    return null;
}

static void and_the_null_that_was_to_be_text(void **state) {
    KilnVm *vm = *state;
    KilnValue function = kiln_eval(vm, "lambda: 1");
    FAILS_FIRST(kiln_string(vm, lost_string(vm)));
    FAILS_FIRST(kiln_eval(vm, lost_string(vm)));
    FAILS_FIRST(kiln_import(vm, lost_string(vm)));
    FAILS_FIRST(kiln_run(vm, lost_string(vm)) == KILN_OK);
    FAILS_FIRST(kiln_run_module(vm, lost_string(vm)) == KILN_OK);
    FAILS_FIRST(kiln_get_attr(vm, function, lost_string(vm)));
    FAILS_FIRST(kiln_set_attr(vm, function, lost_string(vm), function));
    FAILS_FIRST(kiln_call_method(vm, function, lost_string(vm), 0, NULL));
    size_t size;
    FAILS_FIRST(kiln_text(vm, kiln_to_text(vm, lost(vm), &size), 0));
    FAILS_FIRST(kiln_bytes(vm, kiln_to_text(vm, lost(vm), &size), 0));
    FAILS_FIRST(kiln_run_source(vm, kiln_to_text(vm, lost(vm), &size), 0, NULL) == KILN_OK);
    lost(vm);
    assert_int_equal(kiln_length(vm, kiln_bytes(vm, NULL, 0)), 0);
    assert_null(kiln_error(vm));
}

static void a_chain_fails_with_its_own_first_error(void **state) {
    KilnVm *vm = *state;
    kiln_eval(vm, "ignored");
    KilnValue first = kiln_eval(vm, "1 / 0"), second = kiln_str(vm, kiln_import(vm, "absent"));
    FAILS_FIRST(kiln_call(vm, kiln_eval(vm, "max"), 2, (KilnValue[]){second, first}));

    kiln_eval(vm, "ignored");
    FAILS_FIRST(kiln_to_int(vm, kiln_eval(vm, "1 / 0")));
    kiln_to_int(vm, kiln_eval(vm, "ignored"));
    assert_int_equal(kiln_to_int(vm, kiln_eval(vm, "7")), 7);
    assert_null(kiln_error(vm));

    kiln_eval(vm, "dealt_with");
    kiln_clear_error(vm);
    assert_null(kiln_str(vm, NULL));
    assert_string_equal(kiln_error_text(vm),
                        "SystemError: NULL was passed where a value is needed");
}

static void values_go_both_ways(void **state) {
    KilnVm *vm = *state;
    KilnValue items[] = {kiln_unsigned(vm, UINT64_MAX), kiln_text(vm, "a\0\xC3\xA9", 4),
                         kiln_bytes(vm, "\xFF", 1), kiln_bool(true), KILN_NONE};
    KilnValue list = kiln_list(vm, 1, items);
    assert_true(kiln_append(vm, list, kiln_tuple(vm, 4, items + 1)));
    assert_true(kiln_set_attr(vm, kiln_import(vm, "__main__"), "given", list));
    EXPECT(vm, "given", "[18446744073709551615, ('a\\x00\xC3\xA9', b'\\xff', True, None)]");

    KilnValue iterator = kiln_iterate(vm, kiln_get_item(vm, list, kiln_int(vm, -1)));
    KilnValue text = kiln_next(vm, iterator);
    size_t size, count = 1;
    assert_memory_equal(kiln_to_text(vm, text, &size), "a\0\xC3\xA9", 4);
    assert_int_equal(size, 4);
    assert_int_equal(kiln_length(vm, text), 3);
    assert_ptr_equal(kiln_type_of(text), &kiln_str_type);
    assert_true(kiln_to_bool(vm, text));
    while (kiln_next(vm, iterator))
        count++;
    assert_int_equal(count, 4);
    assert_null(kiln_error(vm));
    assert_null(kiln_to_string(vm, text));
    assert_null(kiln_string(vm, "\xFF"));
}

static void output_is_redirected(void **state) {
    Output output = {0};
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.write = collect_output, .context = &output}),
                     KILN_OK);
    const char source[] = "print(6 * 7)\n1 / 0";
    assert_int_equal(kiln_run_source(vm, source, strlen(source), "sum.py"), KILN_ERROR);
    assert_int_equal(kiln_report_error(vm), 1);
    assert_int_equal(kiln_close(vm), KILN_OK);
    assert_string_equal(output.streams[KILN_STDOUT], "42\n");
    assert_string_equal(output.streams[KILN_STDERR], "Traceback (most recent call last):\n"
                                                     "  File \"sum.py\", line 2, in <module>\n"
                                                     "ZeroDivisionError: division by zero\n");
}

static size_t live_bytes(KilnVm *vm) {
    kiln_collect(vm);
    return kiln_heap_used(vm);
}

static void the_arena_and_keep_hold_values(void **state) {
    KilnVm *vm = *state;
    static const char zeros[20000];
    size_t before = live_bytes(vm), mark = kiln_arena_save(vm);
    KilnValue big = kiln_bytes(vm, zeros, sizeof zeros);
    assert_true(live_bytes(vm) > before + sizeof zeros);
    assert_true(kiln_keep(vm, big) && kiln_keep(vm, big));
    kiln_arena_restore(vm, mark);
    kiln_release(vm, big);
    assert_true(live_bytes(vm) > before + sizeof zeros);
    kiln_release(vm, big);
    assert_true(live_bytes(vm) < before + sizeof zeros / 10);
}

static void take_a_turn(KilnVm *vm) {
    assert_int_equal(kiln_run(vm, "raise ValueError('x' * 500)"), KILN_ERROR);
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_value_error));
    assert_int_equal(strlen(kiln_error_text(vm)), 512);
    assert_int_equal(kiln_run_module(vm, "absent"), KILN_ERROR);
    assert_int_equal(kiln_report_error(vm), 1);
    assert_int_equal(kiln_poll(vm), KILN_OK);
    assert_int_equal(kiln_run_tasks(vm, KILN_WHILE_ACTIVE), KILN_OK);
    assert_null(kiln_eval(vm, "ignored"));
    KilnValue main = kiln_import(vm, "__main__");
    assert_true(kiln_set_attr(vm, main, "setting", kiln_int(vm, 3)));
    assert_int_equal(kiln_to_int(vm, kiln_call(vm, kiln_eval(vm, "count"), 0, NULL)), 3);
    assert_ptr_equal(kiln_call_method(vm, main, "nothing", 0, NULL), KILN_NONE);
    assert_int_equal(kiln_length(vm, kiln_get_attr(vm, main, "name")), 6);
    assert_string_equal(kiln_to_string(vm, kiln_eval(vm, "name")), "ababab");
}

static void a_plain_loop_runs_in_constant_memory(void **state) {
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.write = discard}), KILN_OK);
    RUN(vm, "def count(): return setting\ndef nothing(): pass\nname = 'ab' * 3");
    size_t marks[2], bytes[2];
    for (size_t i = 0; i < 2; i++) {
        for (int turn = 0; turn < 12; turn++)
            take_a_turn(vm);
        marks[i] = kiln_arena_save(vm);
        bytes[i] = live_bytes(vm);
    }
    assert_int_equal(marks[1], marks[0]);
    assert_true(bytes[1] < bytes[0] + 500);
    assert_int_equal(kiln_close(vm), KILN_OK);
}

static void an_error_and_its_text_outlive_later_calls(void **state) {
    KilnVm *vm = *state;
    kiln_eval(vm, "1 / 0");
    KilnValue error = kiln_error(vm);
    const char *text = kiln_error_text(vm);
    for (int i = 0; i < 3; i++) {
        kiln_eval(vm, "[][0]");
        assert_true(kiln_is_instance(kiln_error(vm), &kiln_index_error));
        kiln_clear_error(vm);
        kiln_collect(vm);
    }
    assert_string_equal(kiln_to_string(vm, kiln_str(vm, error)), "division by zero");
    assert_string_equal(text, FIRST);
}

static void say_goodbye(KilnVm *vm, void *word) {
    kiln_call_method(vm, kiln_import(vm, "builtins"), "print", 1,
                     &(KilnValue){kiln_string(vm, word)});
}

static void callbacks_run_at_exit_latest_first(void **state) {
    Output output = {0};
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.write = collect_output, .context = &output}),
                     KILN_OK);
    assert_int_equal(kiln_at_exit(vm, say_goodbye, "first"), KILN_OK);
    assert_int_equal(kiln_at_exit(vm, say_goodbye, "second"), KILN_OK);
    assert_int_equal(kiln_close(vm), KILN_OK);
    assert_string_equal(output.streams[KILN_STDOUT], "second\nfirst\n");
}

static void raise_for_signal(KilnVm *vm) {
    kiln_raise(vm, &kiln_value_error, "signalled");
}

static void an_interrupt_stops_a_loop(void **state) {
    KilnVm *vm = *state;
    kiln_interrupt_with(vm, raise_for_signal);
    assert_string_equal(failure(vm, "while True: pass"), "ValueError: signalled");
    kiln_interrupt(vm);
    assert_string_equal(failure(vm, "while True: pass"), "KeyboardInterrupt");
    kiln_terminate(vm);
    assert_int_equal(kiln_run(vm, "while True: pass"), KILN_ERROR);
    assert_true(kiln_is_instance(kiln_error(vm), &kiln_system_exit));
    EXPECT(vm, "1 + 1", "2");
}

static void what_is_not_linked_says_so(void **state) {
    KilnVm *vm = *state;
    EXPECT(vm, "'\\u0561'.upper()",
           "NotImplementedError: the properties of U+0561 need require(\"unicode\")");
    assert_non_null(strstr(shown(vm, "(-8) ** 0.5"), "require(\"cmath\")"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closing_returns_every_byte),
        cmocka_unit_test(large_garbage_does_not_outrun_the_collector),
        cmocka_unit_test(opening_without_memory_fails_cleanly),
        cmocka_unit_test(a_vm_lives_in_a_fixed_buffer),
        IN_A_VM(two_vms_share_nothing),
        IN_A_VM(a_host_calls_python),
        IN_A_VM(an_error_travels_down_a_chain_of_calls),
        IN_A_VM(every_function_takes_the_null_of_a_failure),
        IN_A_VM(and_the_null_that_was_to_be_text),
        IN_A_VM(a_chain_fails_with_its_own_first_error),
        IN_A_VM(values_go_both_ways),
        cmocka_unit_test(output_is_redirected),
        IN_A_VM(the_arena_and_keep_hold_values),
        cmocka_unit_test(a_plain_loop_runs_in_constant_memory),
        IN_A_VM(an_error_and_its_text_outlive_later_calls),
        cmocka_unit_test(callbacks_run_at_exit_latest_first),
        IN_A_VM(an_interrupt_stops_a_loop),
        IN_A_VM(what_is_not_linked_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
