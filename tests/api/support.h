// What the tests of the C API share: cmocka, a VM for each case, and Python's view of things.
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include <kiln/module.h>

static inline int open_vm(void **state) {
    return kiln_open((KilnVm **)state, NULL) != KILN_OK;
}

static inline int close_vm(void **state) {
    return kiln_close(*state) != KILN_OK;
}

#define IN_A_VM(test) cmocka_unit_test_setup_teardown(test, open_vm, close_vm)

// The repr() of an expression, or else its error.
static inline const char *shown(KilnVm *vm, const char *expression) {
    const char *text = kiln_to_string(vm, kiln_repr(vm, kiln_eval(vm, expression)));
    return text ? text : kiln_error_text(vm);
}

// "", or else the error.
static inline const char *failure(KilnVm *vm, const char *statements) {
    return kiln_run(vm, statements) == KILN_OK ? "" : kiln_error_text(vm);
}

#define RUN(vm, statements) assert_string_equal(failure(vm, statements), "")
#define EXPECT(vm, expression, text) assert_string_equal(shown(vm, expression), text)

// A case whose body runs where errors raise. `error` is what it must end with, or "".
#define NATIVE_CASE(name, error)                                                      \
    static void name##_body(KilnVm *vm, void *data);                                  \
    static void name(void **state) {                                                  \
        KilnStatus status = kiln_protect(*state, name##_body, NULL);                  \
        assert_string_equal(status == KILN_OK ? "" : kiln_error_text(*state), error); \
    }                                                                                 \
    static void name##_body(KilnVm *vm, void *data)

static inline void discard(void *context, KilnStream stream, const char *text, size_t size) {
}

// What a VM has written, for KilnConfig.write.
typedef struct Output {
    char streams[2][2048];
} Output;

static inline void collect_output(void *context, KilnStream stream, const char *text, size_t size) {
    char *all = ((Output *)context)->streams[stream];
    size_t used = strlen(all);
    assert_true(used + size < sizeof((Output *)context)->streams[0]);
    memcpy(all + used, text, size);
    all[used + size] = '\0';
}

#endif
