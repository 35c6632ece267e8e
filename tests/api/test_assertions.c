// The core's assertions and checked accessors. This file turns them on and off for itself, so it
// tests the same in every configuration.
#define _POSIX_C_SOURCE 200809L
#undef KILN_OPTION_ASSERT
#define KILN_OPTION_ASSERT 1

#include "support.h"

#include "container/sequence.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Runs `mistake` in a child, which must trap after it has written `message`.
static void expect_trap(void (*mistake)(KilnValue value), KilnValue value, const char *message) {
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fflush(NULL), 0);
    pid_t child = fork();
    if (!child) {
        (void)signal(SIGILL, SIG_DFL); // cmocka would catch it
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        mistake(value);
        _exit(0);
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    char written[1024] = {0};
    assert_true(read(ends[0], written, sizeof written - 1) > 0);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && (WTERMSIG(status) == SIGILL || WTERMSIG(status) == SIGTRAP));
    assert_non_null(strstr(written, message));
}

enum { LINE_OF_THE_ASSERTION = __LINE__ + 2 };
static void assert_it_is_none(KilnValue value) {
    KN_ASSERT(value == KILN_NONE);
}

static void check_it_is_none(KilnValue value) {
    (void)KN_CHECKED(value == KILN_NONE, value);
}

static void take_as_list(KilnValue value) {
    (void)kn_as_list(value);
}

static void take_as_str(KilnValue value) {
    (void)kn_as_str(value);
}

static KilnValue value_of(KilnVm *vm, const char *expression) {
    KilnValue value = kiln_eval(vm, expression);
    assert_non_null(value);
    return value;
}

static void a_false_assertion_says_where_and_traps(void **state) {
    char message[100];
    (void)snprintf(message, sizeof message,
                   "test_assertions.c:%d: assertion failed: value == KILN_NONE\n",
                   LINE_OF_THE_ASSERTION);
    assert_it_is_none(KILN_NONE);
    expect_trap(assert_it_is_none, KILN_TRUE, message);
    assert_int_equal(KN_CHECKED(message[0], 7), 7);
    expect_trap(check_it_is_none, KILN_TRUE, "assertion failed");
}

static void an_accessor_traps_on_another_layout(void **state) {
    KilnVm *vm = *state;
    const char *others[] = {"(1, 2)", "7", "0.5", "list", "type('Plain', (), {})()"};
    for (size_t i = 0; i < KN_COUNT(others); i++)
        expect_trap(take_as_list, value_of(vm, others[i]), "the value is a List");
    expect_trap(take_as_str, value_of(vm, "bytearray(3)"), "the value is a const Str");
}

static void an_accessor_passes_whatever_is_laid_out_so(void **state) {
    KilnVm *vm = *state;
    RUN(vm, "class Mixin: pass\n"
            "class Stack(Mixin, list): pass");
    assert_int_equal(kn_as_list(value_of(vm, "Stack('abc')"))->count, 3);
    assert_int_equal(kn_as_str(value_of(vm, "b'ab'"))->size, 2);
    assert_null(kn_as_list(NULL));
    KilnValue values[] = {value_of(vm, "[1]"), NULL}, *next = values;
    assert_int_equal(kn_as_list(*next++)->count, 1);
    assert_ptr_equal(next, values + 1);
}

#undef KILN_OPTION_ASSERT
#define KILN_OPTION_ASSERT 0

static bool count_and_deny(int *calls) {
    ++*calls;
    return false;
}

static void a_condition_is_not_evaluated_when_they_are_off(void **state) {
    int calls = 0;
    KN_ASSERT(count_and_deny(&calls));
    assert_int_equal(KN_CHECKED(count_and_deny(&calls), 7), 7);
    assert_int_equal(calls, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_false_assertion_says_where_and_traps),
        IN_A_VM(an_accessor_traps_on_another_layout),
        IN_A_VM(an_accessor_passes_whatever_is_laid_out_so),
        cmocka_unit_test(a_condition_is_not_evaluated_when_they_are_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
