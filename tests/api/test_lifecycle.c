// The order of the modules' hooks, and what is undone when one fails.
//
// `zenith` needs nothing, `middle` needs it, and `apex` needs that; `loner` stands apart. Each step
// logs its module's initial and a letter: init, start, stop (x) or final, in upper case for the
// Python half, whose top level is T.
#include "support.h"

#include <stdio.h>

static char log[128];
static const char *failing = "";

static void step(KilnVm *vm, char module, char phase) {
    char *entry = log + strlen(log);
    snprintf(entry, 4, "%c%c ", module, phase);
    if (strncmp(entry, failing, 2) == 0)
        kiln_raise(vm, &kiln_value_error, "as planned");
}

#define HOOK(name, phase, letter)                         \
    static void name##_##phase(KilnVm *vm, void *state) { \
        step(vm, #name[0], letter);                       \
    }
#define HOOKS(name) \
    HOOK(name, init, 'i') HOOK(name, start, 's') HOOK(name, stop, 'x') HOOK(name, final, 'f')
#define HOOKED(name) \
    .init = name##_init, .start = name##_start, .stop = name##_stop, .final = name##_final

HOOKS(apex)
HOOKS(middle)
HOOKS(zenith)
HOOKS(loner)

static KilnValue python_step(KilnVm *vm, void *state, const KilnArg *args) {
    step(vm, 'm', args[0].as_string[0]);
    return KILN_NONE;
}

KILN_MODULE(loner, HOOKED(loner));
KILN_MODULE(middle, HOOKED(middle), .depends = KILN_NAMES("zenith"),
            .members = KILN_MEMBERS(KILN_FUNCTION("step", python_step, KILN_STRING("phase"))));
KILN_MODULE(apex, HOOKED(apex), .depends = KILN_NAMES("middle"));
KILN_MODULE(zenith, HOOKED(zenith));

typedef struct Counter {
    int count;
} Counter;

KILN_MODULE(idle, .state_size = sizeof(Counter),
            .members = KILN_MEMBERS(KILN_FIELD("count", Counter, count)));

#define OPENING "zi mi mT mI ai li zs ms mS as ls "
#define CLOSING "lx ax mX mx zx mF lf af mf zf "

static Output output;

static KilnStatus open_failing_at(KilnVm **vm, const char *step_name) {
    log[0] = '\0';
    output = (Output){0};
    failing = step_name;
    return kiln_open(vm, &(KilnConfig){.write = collect_output, .context = &output});
}

static void hooks_run_in_order_and_back(void **state) {
    KilnVm *vm;
    assert_int_equal(open_failing_at(&vm, ""), KILN_OK);
    assert_string_equal(log, OPENING);
    RUN(vm, "import middle, apex");
    assert_int_equal(kiln_close(vm), KILN_OK);
    assert_string_equal(log, OPENING CLOSING);
}

static void a_failed_start_undoes_exactly_what_had_run(void **state) {
    static const char *const cases[][3] = {
        {"zi", "", "'zenith' failed in its C init"},
        {"mi", "zf ", "'middle' failed in its C init"},
        {"mT", "mf zf ", "'middle' failed in its top level"},
        {"mI", "mf zf ", "'middle' failed in its Python init"},
        {"ai", "mF mf zf ", "'apex' failed in its C init"},
        {"li", "mF af mf zf ", "'loner' failed in its C init"},
        {"zs", "mF lf af mf zf ", "'zenith' failed in its C start"},
        {"ms", "zx mF lf af mf zf ", "'middle' failed in its C start"},
        {"mS", "mx zx mF lf af mf zf ", "'middle' failed in its Python start"},
        {"as", "mX mx zx mF lf af mf zf ", "'apex' failed in its C start"},
        {"ls", "ax mX mx zx mF lf af mf zf ", "'loner' failed in its C start"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        KilnVm *vm;
        assert_int_equal(open_failing_at(&vm, cases[i][0]), KILN_ERROR);
        assert_null(vm);
        assert_memory_equal(log, OPENING, 3 * (i + 1));
        assert_string_equal(log + 3 * (i + 1), cases[i][1]);
        assert_non_null(strstr(output.streams[KILN_STDERR], cases[i][2]));
        assert_non_null(strstr(output.streams[KILN_STDERR], "ValueError: as planned"));
    }
}

static void a_failed_stop_does_not_keep_the_rest_from_running(void **state) {
    for (const char *step_name = CLOSING; *step_name; step_name += 3) {
        KilnVm *vm;
        assert_int_equal(open_failing_at(&vm, step_name), KILN_OK);
        assert_int_equal(kiln_close(vm), KILN_ERROR);
        assert_string_equal(log, OPENING CLOSING);
        assert_non_null(strstr(output.streams[KILN_STDERR], "ValueError: as planned"));
    }
}

static void the_core_alone_runs_no_hook(void **state) {
    KilnVm *vm;
    log[0] = '\0';
    assert_int_equal(kiln_open(&vm, &(KilnConfig){.core_only = true}), KILN_OK);
    assert_string_equal(failure(vm, "import apex"),
                        "ImportError: module 'apex' has hooks, and is not set up in this VM");
    RUN(vm, "import idle; idle.count += 2");
    EXPECT(vm, "idle.count", "2");
    assert_int_equal(kiln_close(vm), KILN_OK);
    assert_string_equal(log, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_run_in_order_and_back),
        cmocka_unit_test(a_failed_start_undoes_exactly_what_had_run),
        cmocka_unit_test(a_failed_stop_does_not_keep_the_rest_from_running),
        cmocka_unit_test(the_core_alone_runs_no_hook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
