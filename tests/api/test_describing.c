// What Python can learn of a declaration in C: its parameters and its docstring.
#include "support.h"

typedef struct Pump {
    KilnObject base;
    int rate;
} Pump;

static KilnValue same(KilnVm *vm, void *object, const KilnArg *args) {
    return object ? object : KILN_NONE;
}

// clang-format off
static KILN_TYPE(pump_type, "pumps.Pump", Pump,
    .make_new = KILN_NATIVE(same, KILN_INT("pin"), KILN_KEYWORDS, KILN_FLOAT_OR("gain", 1.5)),
    .call = KILN_NATIVE(same, KILN_BOOL_OR("on", true)),
    .members = KILN_MEMBERS(
        KILN_DOC("Fills the pipe.", KILN_METHOD("prime", same, KILN_INT_OR("seconds", 3))),
        KILN_METHOD("stop", same, KILN_ANY("why"), KILN_POSITIONAL),
        KILN_DOC("Finds one.", KILN_CLASS_METHOD("find", same, KILN_STRING_OR("name", "a, 'b'"))),
        KILN_DOC("How many.", KILN_FUNCTION("count", same)),
        KILN_DOC("In litres.", KILN_FIELD("rate", Pump, rate))));

KILN_MODULE(pumps, .members = KILN_MEMBERS(
    KILN_DOC("Moves water.", KILN_CLASS(pump_type)),
    KILN_DOC("Takes " "all.", KILN_TYPED("None", KILN_FUNCTION("every", same,
        KILN_ANY("a"), KILN_POSITIONAL, KILN_OPTIONAL("b"), KILN_STRING_OR("c", NULL),
        KILN_REST("rest"), KILN_KEYWORDS, KILN_INSTANCE("d", pump_type), KILN_PATH("e"),
        KILN_INSTANCE_OR_NONE("f", pump_type), KILN_REST_KEYWORDS("more")))),
    KILN_FUNCTION("late", same, KILN_INT_OR("host", 1), KILN_INT("port")),
    KILN_NAMESPACE("deep", KILN_MEMBERS(KILN_DOC("Far down.", KILN_FUNCTION("well", same))))));
// clang-format on

static KilnVm *prepared(void **state) {
    RUN(*state, "from inspect import signature\n"
                "import pumps\n"
                "from pumps import Pump\n"
                "class Mine(Pump): pass");
    return *state;
}

#define EXPECT_SIGNATURE(callable, text) \
    EXPECT(vm, "signature(" callable ")", "<Signature " text ">")

static void signatures_are_those_declared(void **state) {
    KilnVm *vm = prepared(state);
    EXPECT_SIGNATURE("pumps.every", "(a, /, b=Ellipsis, c=None, *rest, d, e, f=None, **more)");
    EXPECT_SIGNATURE("pumps.late", "(host, port)");
    EXPECT_SIGNATURE("Pump", "(pin, *, gain=1.5)");
    EXPECT_SIGNATURE("Mine", "(pin, *, gain=1.5)");
    EXPECT_SIGNATURE("Pump(1)", "(on=True)");
    EXPECT_SIGNATURE("Pump.prime", "(self, /, seconds=3)");
    EXPECT_SIGNATURE("Pump.stop", "(self, why, /)");
    EXPECT_SIGNATURE("Mine(1).prime", "(seconds=3)");
    EXPECT_SIGNATURE("Pump.find", "(name=\"a, 'b'\")");
    EXPECT_SIGNATURE("Pump.count", "()");
}

NATIVE_CASE(only_what_is_declared_in_c_is_described, "") {
    assert_null(kiln_parameters_of(vm, kiln_int(vm, 1)));
    assert_null(kiln_parameters_of(vm, kiln_eval(vm, "lambda x: x")));
    assert_null(kiln_parameters_of(vm, kiln_eval(vm, "[].__len__")));
    KilnValue made = kiln_function(vm, "made", KILN_NATIVE(same, KILN_INT("x")), NULL, NULL);
    assert_null(kiln_docstring_of(vm, made));
    assert_string_equal(kiln_to_string(vm, kiln_repr(vm, kiln_parameters_of(vm, made))),
                        "[('x',)]");
}

static void docstrings_go_with_their_members(void **state) {
    KilnVm *vm = prepared(state);
    EXPECT(vm, "Pump.__doc__, Mine.__doc__, pumps.every.__doc__, pumps.late.__doc__",
           "('Moves water.', None, 'Takes all.', None)");
    EXPECT(vm, "Pump.prime.__doc__, Mine(1).prime.__doc__, Pump.stop.__doc__, Pump.find.__doc__",
           "('Fills the pipe.', 'Fills the pipe.', None, 'Finds one.')");
    EXPECT(vm, "Pump.count.__doc__, Pump.rate.__doc__, pumps.deep.well.__doc__",
           "('How many.', 'In litres.', 'Far down.')");
    EXPECT(vm, "[name for name in dir(pumps) if name[:2] != '__']",
           "['Pump', 'deep', 'every', 'late']");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_VM(signatures_are_those_declared),
        IN_A_VM(only_what_is_declared_in_c_is_described),
        IN_A_VM(docstrings_go_with_their_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
