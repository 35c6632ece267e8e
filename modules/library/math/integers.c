// The functions of `math` that take and give ints of any size, built on Python's own operators.
#include "math_module.h"

#include <math.h>

// A product of more consecutive factors is larger than any int can be.
enum { FACTORS_MOST = 100000000 };

// ---- Shared with the other files ----------------------------------------------------------------

static KILN_TYPE(carrier_type, "math.carrier", Carrier,
                 .members = KILN_MEMBERS(KILN_HIDDEN_FIELD(Carrier, first),
                                         KILN_HIDDEN_FIELD(Carrier, second)));

Carrier *kiln_math_carrier(KilnVm *vm) {
    Carrier *carrier = kiln_new(vm, &carrier_type);
    carrier->mark = kiln_arena_save(vm);
    return carrier;
}

KilnValue kiln_math_carry(KilnVm *vm, Carrier *carrier, KilnValue value) {
    carrier->first = value;
    kiln_arena_restore(vm, carrier->mark);
    return value;
}

static KilnValue with(KilnVm *vm, KilnOperator op, KilnValue left, int64_t right) {
    return kiln_operate(vm, op, left, kiln_int(vm, right));
}

static bool is_less(KilnVm *vm, KilnValue left, KilnValue right) {
    return kiln_operate(vm, KILN_LESS, left, right) == KILN_TRUE;
}

static bool is_zero(KilnVm *vm, KilnValue integer) {
    return !kiln_to_bool(vm, integer);
}

bool kiln_math_is_negative(KilnVm *vm, KilnValue integer) {
    return is_less(vm, integer, kiln_int(vm, 0));
}

bool kiln_math_is_short(KilnVm *vm, KilnValue integer) {
    return is_less(vm, integer, kiln_int(vm, INTPTR_MAX / 2)) &&
           is_less(vm, kiln_int(vm, -INTPTR_MAX / 2), integer);
}

int64_t kiln_math_bit_length(KilnVm *vm, KilnValue integer) {
    return kiln_to_int(vm, kiln_call_method(vm, integer, "bit_length", 0, NULL));
}

// ---- Divisors and roots -------------------------------------------------------------------------

static KilnValue magnitude_of(KilnVm *vm, KilnValue value) {
    KilnValue integer = kiln_exact_int(vm, value);
    return kiln_math_is_negative(vm, integer) ? with(vm, KILN_MULTIPLY, integer, -1) : integer;
}

// Euclid's algorithm, of two natural numbers, in C's own arithmetic as soon as they fit.
static KilnValue gcd_of(KilnVm *vm, KilnValue a, KilnValue b) {
    Carrier *carrier = NULL;
    while (!kiln_math_is_short(vm, a) || !kiln_math_is_short(vm, b)) {
        if (is_zero(vm, b))
            return a;
        if (!carrier)
            carrier = kiln_math_carrier(vm);
        KilnValue remainder = kiln_operate(vm, KILN_MODULO, a, b);
        a = carrier->second = b;
        b = kiln_math_carry(vm, carrier, remainder);
        kiln_safe_point(vm);
    }
    uintptr_t x = (uintptr_t)kiln_to_int(vm, a), y = (uintptr_t)kiln_to_int(vm, b);
    while (y) {
        uintptr_t remainder = x % y;
        x = y;
        y = remainder;
    }
    return kiln_unsigned(vm, x);
}

static KilnValue lcm_of(KilnVm *vm, KilnValue a, KilnValue b) {
    if (is_zero(vm, b))
        return b;
    KilnValue missing = kiln_operate(vm, KILN_FLOOR_DIVIDE, b, gcd_of(vm, a, b));
    return kiln_operate(vm, KILN_MULTIPLY, a, missing);
}

static KilnValue fold(KilnVm *vm, KilnValue (*step)(KilnVm *, KilnValue, KilnValue), int identity,
                      KilnValues numbers) {
    KilnValue result = numbers.count ? magnitude_of(vm, numbers.items[0]) : kiln_int(vm, identity);
    Carrier *carrier = numbers.count > 2 ? kiln_math_carrier(vm) : NULL;
    for (size_t i = 1; i < numbers.count; i++) {
        result = step(vm, result, magnitude_of(vm, numbers.items[i]));
        if (carrier)
            kiln_math_carry(vm, carrier, result);
    }
    return result;
}

KilnValue kiln_math_gcd(KilnVm *vm, void *state, const KilnArg *args) {
    return fold(vm, gcd_of, 0, args[0].as_rest);
}

KilnValue kiln_math_lcm(KilnVm *vm, void *state, const KilnArg *args) {
    return fold(vm, lcm_of, 1, args[0].as_rest);
}

// The root of the number's upper half gives the upper half of its root, and a step or two of
// Newton's method the rest. No step falls short of the root.
static KilnValue root_of(KilnVm *vm, KilnValue n) {
    if (kiln_math_is_short(vm, n)) {
        int64_t number = kiln_to_int(vm, n), root = (int64_t)sqrt((double)number);
        return kiln_int(vm, root - (root * root > number));
    }
    int64_t quarter = kiln_math_bit_length(vm, n) / 4;
    KilnValue root = root_of(vm, with(vm, KILN_SHIFT_RIGHT, n, 2 * quarter));
    root = with(vm, KILN_SHIFT_LEFT, root, quarter);
    do {
        KilnValue other = kiln_operate(vm, KILN_FLOOR_DIVIDE, n, root);
        root = with(vm, KILN_SHIFT_RIGHT, kiln_operate(vm, KILN_ADD, root, other), 1);
    } while (is_less(vm, n, kiln_operate(vm, KILN_MULTIPLY, root, root)));
    return root;
}

static KilnValue natural(KilnVm *vm, KilnValue value, const char *complaint) {
    KilnValue integer = kiln_exact_int(vm, value);
    if (kiln_math_is_negative(vm, integer))
        kiln_raise(vm, &kiln_value_error, "%s", complaint);
    return integer;
}

KilnValue kiln_math_isqrt(KilnVm *vm, void *state, const KilnArg *args) {
    return root_of(vm, natural(vm, args[0].value, "isqrt() argument must be nonnegative"));
}

// ---- Counting -----------------------------------------------------------------------------------

// The product of `count` factors that go down from `top`. Halving the run keeps the operands of
// each multiplication alike in size, which is what makes long ones quick.
static KilnValue falling_product(KilnVm *vm, KilnValue top, int32_t count) {
    Carrier *carrier = kiln_math_carrier(vm);
    KilnValue product = kiln_int(vm, 1);
    if (count > 24) {
        int32_t half = count / 2;
        product = falling_product(vm, with(vm, KILN_SUBTRACT, top, half), count - half);
        product = kiln_operate(vm, KILN_MULTIPLY, product, falling_product(vm, top, half));
        kiln_safe_point(vm);
    } else {
        for (int32_t i = 0; i < count; i++)
            product = kiln_operate(vm, KILN_MULTIPLY, product, with(vm, KILN_SUBTRACT, top, i));
    }
    return kiln_math_carry(vm, carrier, product);
}

static int32_t factor_count(KilnVm *vm, KilnValue count, const char *name) {
    if (is_less(vm, kiln_int(vm, FACTORS_MOST), count))
        kiln_raise(vm, &kiln_overflow_error, "%s should not exceed %d", name, FACTORS_MOST);
    return (int32_t)kiln_to_int(vm, count);
}

KilnValue kiln_math_factorial(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue n = natural(vm, args[0].value, "factorial() not defined for negative values");
    return falling_product(vm, n, factor_count(vm, n, "factorial() argument"));
}

// Reads `n` and `k`, and returns whether there is any way to choose k things of n.
static bool read_choice(KilnVm *vm, const KilnArg *args, KilnValue *n, KilnValue *k) {
    *n = kiln_exact_int(vm, args[0].value);
    *k = kiln_exact_int(vm, args[1].value);
    natural(vm, *n, "n must be a non-negative integer");
    natural(vm, *k, "k must be a non-negative integer");
    return !is_less(vm, *n, *k);
}

KilnValue kiln_math_perm(KilnVm *vm, void *state, const KilnArg *args) {
    if (!args[1].value || args[1].value == KILN_NONE)
        return kiln_math_factorial(vm, state, args);
    KilnValue n, k;
    if (!read_choice(vm, args, &n, &k))
        return kiln_int(vm, 0);
    return falling_product(vm, n, factor_count(vm, k, "k"));
}

KilnValue kiln_math_comb(KilnVm *vm, void *state, const KilnArg *args) {
    KilnValue n, k;
    if (!read_choice(vm, args, &n, &k))
        return kiln_int(vm, 0);
    KilnValue others = kiln_operate(vm, KILN_SUBTRACT, n, k);
    if (is_less(vm, others, k))
        k = others;
    int32_t count = factor_count(vm, k, "min(n - k, k)");
    KilnValue ordered = falling_product(vm, n, count);
    return kiln_operate(vm, KILN_FLOOR_DIVIDE, ordered, falling_product(vm, k, count));
}
