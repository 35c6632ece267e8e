// What a host that runs other people's scripts relies on: see docs/limits.md.
#define _POSIX_C_SOURCE 200809L

#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MILLISECOND = 1000000 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NEST(name, empty) name " = " empty "\nfor _ in range(80): " name " = "

// Each would run for ever, or for far longer than its budget.
static const char *const endless[] = {
    "while True: pass",
    "while True:\n try:\n  while True: pass\n except BaseException: pass",
    "try:\n while True: pass\nfinally:\n while True: pass",
    ("class C:\n def __enter__(s): pass\n def __exit__(s, *a): return True\n"
     "while True:\n with C():\n  while True: pass"),
    "def f():\n try: f()\n except RecursionError: pass\n f()\nf()",
    "def g():\n while True: yield\nfor _ in g(): pass",
    "sum(range(10**12))",
    "-1 in iter(int, 1)",
    "pow(3, 1 << 100000, (1 << 100000) - 1)",
    "7 ** 30000000",
    "import math; math.factorial(10**7)",
    "import re; re.match('(a*)*b', 'a' * 100)",
    "import itertools; next(itertools.dropwhile(bool, itertools.repeat(1)))",
    "import itertools; next(itertools.islice(itertools.count(), 10**9, None, 10**9))",
    "import collections, itertools; collections.deque(itertools.count(), 0)",
    "sorted(['a' * 3000000 + 'b', 'a' * 3000000 + 'c'] * 300000)",
    "['a' * 3000000 + 'b'] * 300000 == ['a' * 3000000 + str('b')] * 300000",
    "('b' * 3000000).strip('a' * 3000000 + 'b')",
    "('a' * 3000001).startswith(('a' * 3000000 + 'b',) * 300000)",
    "import sys; sys.set_int_max_str_digits(0); str(1 << 50000000)",
    "import sys; sys.set_int_max_str_digits(0); int('9' * 15000000)",
    NEST("t", "()") "(t, t)\nhash(t)",
    NEST("t", "(int,)") "(t, t)\nisinstance('', t)",
    NEST("a", "[]") "[a, a]\n" NEST("b", "[]") "[b, b]\na == b",
    "import gc\nclass D:\n def __del__(s):\n  while True: pass\nD(); gc.collect()\nwhile 1: pass",
    "import kiln\ndef f():\n while True: pass\nkiln.after(0, f)\nwhile True: pass",
};

static void expect_to_end(KilnVm *vm, const char *source, const KilnType *type) {
    size_t mark = kiln_arena_save(vm);
    if (kiln_run(vm, source) == KILN_OK || kiln_type_of(kiln_error(vm)) != type)
        fail_msg("%s\nended with %s", source, kiln_error_text(vm));
    kiln_arena_restore(vm, mark);
}

static void run_each_within(uint64_t steps, uint64_t nanoseconds) {
    for (size_t i = 0; i < COUNT(endless); i++) {
        KilnVm *vm;
        assert_int_equal(kiln_open(&vm, &(KilnConfig){.write = discard, .call_depth = 90}),
                         KILN_OK);
        RUN(vm, "import collections, itertools, re");
        assert_int_equal(kiln_set_budget(vm, steps, nanoseconds), KILN_OK);
        expect_to_end(vm, endless[i], &kiln_over_budget);
        assert_int_equal(kiln_set_budget(vm, 100000, 0), KILN_OK);
        EXPECT(vm, "sum(n for n in range(100))", "4950");
        assert_int_equal(kiln_close(vm), KILN_OK);
    }
}

static void nothing_outlasts_its_steps(void **state) {
    run_each_within(100000, 0);
}

static void nothing_outlasts_its_time(void **state) {
    run_each_within(0, UINT64_C(40) * MILLISECOND);
}

static void each_call_has_a_whole_budget(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(kiln_set_budget(vm, 1000, 0), KILN_OK);
    for (int i = 0; i < 5; i++) {
        RUN(vm, "for _ in range(900): pass");
        expect_to_end(vm, "for _ in range(1100): pass", &kiln_over_budget);
        assert_string_equal(kiln_error_text(vm), "OverBudget");
    }
}

static void a_sleep_is_cut_short(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(kiln_set_budget(vm, 0, UINT64_C(20) * MILLISECOND), KILN_OK);
    expect_to_end(vm, "import time; time.sleep(10**6)", &kiln_over_budget);
}

// ThreadSanitizer lets no child of a process that has threads start one.
#ifndef __SANITIZE_THREAD__
// Its alarm is still set from before the fork, so nothing but the fork has it set again.
static void a_budget_holds_in_a_forked_child(void **state) {
    KilnVm *vm = *state;
    assert_int_equal(kiln_set_budget(vm, 0, UINT64_C(40) * MILLISECOND), KILN_OK);
    pid_t child = fork();
    if (!child) {
        alarm(60);
        bool ends = kiln_run(vm, "while True: pass") == KILN_ERROR;
        _exit(!(ends && kiln_close(vm) == KILN_OK));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    expect_to_end(vm, "while True: pass", &kiln_over_budget);
}
#endif

static void a_script_cannot_hold_up_the_report_or_the_close(void **state) {
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.write = discard}), KILN_OK);
    assert_int_equal(kiln_set_budget(vm, 5000, 0), KILN_OK);
    assert_int_equal(kiln_run(vm, "import atexit, gc\n"
                                  "def again(): atexit.register(again)\n"
                                  "again()\n"
                                  "class Heir(Exception):\n"
                                  " def __del__(self): Heir(); gc.collect()\n"
                                  " def __str__(self):\n"
                                  "  while True: pass\n"
                                  "raise Heir"),
                     KILN_ERROR);
    assert_int_equal(kiln_report_error(vm), 1);
    kiln_close(vm);
}

static void *abort_soon(void *vm) {
    nanosleep(&(struct timespec){.tv_nsec = 20L * MILLISECOND}, NULL);
    kiln_abort(vm);
    return NULL;
}

static void another_thread_aborts_it(void **state) {
    KilnVm *vm = *state;
    const char *sources[] = {endless[1], NEST("t", "()") "(t, t)\nhash(t)",
                             "import time; time.sleep(10**6)"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, abort_soon, vm), 0);
        expect_to_end(vm, sources[i], &kiln_aborted);
        pthread_join(thread, NULL);
        RUN(vm, "try: 1 / 0\nexcept ZeroDivisionError: pass");
    }
}

static void memory_and_depth_are_bounded(void **state) {
    enum { LIMIT = 300000 };
    KilnVm *vm;
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.memory_limit = LIMIT, .call_depth = 50}),
                     KILN_OK);
    RUN(vm, "import sys\n"
            "def depth():\n try: return depth() + 1\n except RecursionError: return 1\n"
            "hoard = []\n"
            "for _ in range(100):\n try: hoard.append(bytes(20000))\n except MemoryError: pass");
    assert_true(kiln_heap_used(vm) + kiln_heap_free(vm) <= LIMIT);
    EXPECT(vm, "5 < len(hoard) < 15, hoard.clear()", "(True, None)");
    EXPECT(vm, "depth()", "49");
    EXPECT(vm, "sys.setrecursionlimit(51)", "OverflowError: recursion limit must be at most 50");
    assert_int_equal(kiln_close(vm), KILN_OK);
}

static void *recurse_in_c(void *result) {
    KilnVm *vm;
    if (kiln_open(&vm, NULL) == KILN_OK)
        snprintf(result, 80, "%s",
                 failure(vm, "import json, sys; sys.setrecursionlimit(10**6)\n"
                             "json.loads('[' * 1000000)"));
    kiln_close(vm);
    return NULL;
}

static void a_small_threads_stack_is_not_overrun(void **state) {
    char result[80] = "";
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)256 * 1024);
    assert_int_equal(pthread_create(&thread, &attributes, recurse_in_c, result), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_string_equal(result, "RecursionError: maximum recursion depth exceeded");
}

static void only_allowed_modules_are_imported(void **state) {
    KilnVm *vm;
    KilnConfig config = {.allowed_modules = KILN_NAMES("math", "itertools")};
    assert_int_equal(kiln_open(&vm, &config), KILN_OK);
    RUN(vm, "import math, builtins; from itertools import count");
    const char *refused[] = {"import sys", "from time import sleep", "__import__('gc')",
                             "import mat", "import collections.abc", "import utime"};
    for (size_t i = 0; i < COUNT(refused); i++)
        assert_non_null(strstr(failure(vm, refused[i]), "ImportError: the host does not allow"));
    EXPECT(vm, "open", "NameError: name 'open' is not defined");
    EXPECT(vm, "'input' in dir(builtins)", "False");
    assert_int_equal(kiln_close(vm), KILN_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_outlasts_its_steps),
        cmocka_unit_test(nothing_outlasts_its_time),
        IN_A_VM(each_call_has_a_whole_budget),
        IN_A_VM(a_sleep_is_cut_short),
#ifndef __SANITIZE_THREAD__
        IN_A_VM(a_budget_holds_in_a_forked_child),
#endif
        cmocka_unit_test(a_script_cannot_hold_up_the_report_or_the_close),
        IN_A_VM(another_thread_aborts_it),
        cmocka_unit_test(memory_and_depth_are_bounded),
        cmocka_unit_test(a_small_threads_stack_is_not_overrun),
        cmocka_unit_test(only_allowed_modules_are_imported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
