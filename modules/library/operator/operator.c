// operator: the C half. A native function is no descriptor, so a class can hold one as it is.
#include "getters.h"

// clang-format off
#define ARITHMETIC(X)                                                                          \
    X(add, add, KILN_ADD) X(sub, sub, KILN_SUBTRACT) X(mul, mul, KILN_MULTIPLY)                \
    X(truediv, truediv, KILN_DIVIDE) X(floordiv, floordiv, KILN_FLOOR_DIVIDE)                  \
    X(mod, mod, KILN_MODULO) X(pow, pow, KILN_POWER) X(matmul, matmul, KILN_MATRIX_MULTIPLY)   \
    X(lshift, lshift, KILN_SHIFT_LEFT) X(rshift, rshift, KILN_SHIFT_RIGHT)                     \
    X(and_, and, KILN_AND) X(or_, or, KILN_OR) X(xor, xor, KILN_XOR)
#define COMPARISONS(X)                                                  \
    X(lt, KILN_LESS) X(le, KILN_LESS_EQUAL) X(eq, KILN_EQUAL)           \
    X(ne, KILN_NOT_EQUAL) X(gt, KILN_GREATER) X(ge, KILN_GREATER_EQUAL)
#define UNARY(X) \
    X(neg, KILN_NEGATE) X(pos, KILN_PLUS) X(abs, KILN_ABSOLUTE) X(invert, KILN_INVERT) X(inv, KILN_INVERT)

#define DEFINE(name, result)                                                          \
    static KilnValue operator_##name(KilnVm *vm, void *state, const KilnArg *args) { \
        return result;                                                                \
    }
#define DEFINE_BINARY(name, op) DEFINE(name, kiln_operate(vm, op, args[0].value, args[1].value))
#define DEFINE_UNARY(name, op) DEFINE(name, kiln_operate(vm, op, args[0].value, NULL))
#define DEFINE_ARITHMETIC(name, stem, op) \
    DEFINE_BINARY(name, op) DEFINE(i##stem, kiln_operate_in_place(vm, op, args[0].value, args[1].value))

ARITHMETIC(DEFINE_ARITHMETIC)
COMPARISONS(DEFINE_BINARY)
UNARY(DEFINE_UNARY)
DEFINE(truth, kiln_bool(kiln_to_bool(vm, args[0].value)))
DEFINE(not_, kiln_bool(!kiln_to_bool(vm, args[0].value)))
DEFINE(index, kiln_exact_int(vm, args[0].value))
DEFINE(is_, kiln_bool(args[0].value == args[1].value))
DEFINE(is_not, kiln_bool(args[0].value != args[1].value))
DEFINE(contains, kiln_bool(kiln_contains(vm, args[0].value, args[1].value)))
DEFINE(getitem, kiln_get_item(vm, args[0].value, args[1].value))
DEFINE(setitem, (kiln_set_item(vm, args[0].value, args[1].value, args[2].value), KILN_NONE))
DEFINE(delitem, (kiln_delete_item(vm, args[0].value, args[1].value), KILN_NONE))

#define ONE(name, ...) KILN_FUNCTION(#name, operator_##name, KILN_ANY("a"), KILN_POSITIONAL),
#define TWO(name, ...) KILN_FUNCTION(#name, operator_##name, KILN_ANY("a"), KILN_ANY("b"), KILN_POSITIONAL),
#define BOTH_FORMS(name, stem, op) TWO(name, op) TWO(i##stem, op)

KILN_MODULE(operator, .members = KILN_MEMBERS(
    ARITHMETIC(BOTH_FORMS) COMPARISONS(TWO) UNARY(ONE)
    ONE(truth, 0) ONE(not_, 0) ONE(index, 0)
    TWO(is_, 0) TWO(is_not, 0) TWO(contains, 0) TWO(getitem, 0) TWO(delitem, 0)
    KILN_FUNCTION("setitem", operator_setitem, KILN_ANY("a"), KILN_ANY("b"), KILN_ANY("c"), KILN_POSITIONAL),
    KILN_CLASS(operator_itemgetter_type),
    KILN_CLASS(operator_attrgetter_type)));
// clang-format on
