// cmath: the C library's complex functions, with Python's errors in place of its special values.
#include "complex_number.h"

#include <complex.h>
#include <math.h>

typedef union Number {
    double complex whole;
    Parts parts;
} Number;

static bool is_finite(Parts z) {
    return isfinite(z.real) && isfinite(z.imag);
}

static bool has_infinity(Parts z) {
    return isinf(z.real) || isinf(z.imag);
}

static bool has_nan(Parts z) {
    return isnan(z.real) || isnan(z.imag);
}

static _Noreturn void raise_domain_error(KilnVm *vm) {
    kiln_raise(vm, &kiln_value_error, "math domain error");
}

// A finite number gives one that is not from a pole, if the function has any, and else from
// overflow, which some C libraries turn into a NaN.
static Parts apply(KilnVm *vm, double complex (*function)(double complex), KilnValue value,
                   bool has_poles) {
    Parts z = kiln_to_complex(vm, value);
    Parts result = (Number){function((Number){.parts = z}.whole)}.parts;
    if (!is_finite(result) && is_finite(z)) {
        if (has_poles)
            raise_domain_error(vm);
        kiln_raise(vm, &kiln_overflow_error, "math range error");
    }
    if (has_nan(result) && !has_nan(z))
        raise_domain_error(vm);
    return result;
}

// clang-format off
#define FUNCTIONS(X) \
    X(acos, false) X(acosh, false) X(asin, false) X(asinh, false) X(atan, true) X(atanh, true) \
    X(cos, false) X(cosh, false) X(exp, false) X(sin, false) X(sinh, false) X(sqrt, false) \
    X(tan, false) X(tanh, false)
// clang-format on

#define DEFINE(name, has_poles)                                                   \
    static KilnValue cmath_##name(KilnVm *vm, void *state, const KilnArg *args) { \
        return kiln_complex(vm, apply(vm, c##name, args[0].value, has_poles));    \
    }
FUNCTIONS(DEFINE)

static KilnValue cmath_log(KilnVm *vm, void *state, const KilnArg *args) {
    Parts result = apply(vm, clog, args[0].value, true);
    if (args[1].value) {
        Parts base = apply(vm, clog, args[1].value, true);
        if (base.real == 0 && base.imag == 0)
            raise_domain_error(vm);
        result = kiln_complex_quotient(vm, result, base);
    }
    return kiln_complex(vm, result);
}

static KilnValue cmath_log10(KilnVm *vm, void *state, const KilnArg *args) {
    Parts result = apply(vm, clog, args[0].value, true);
    return kiln_complex(vm, (Parts){result.real / log(10), result.imag / log(10)});
}

static KilnValue cmath_phase(KilnVm *vm, void *state, const KilnArg *args) {
    Parts z = kiln_to_complex(vm, args[0].value);
    return kiln_float(vm, atan2(z.imag, z.real));
}

static KilnValue cmath_polar(KilnVm *vm, void *state, const KilnArg *args) {
    Parts z = kiln_to_complex(vm, args[0].value);
    KilnValue radius = kiln_float(vm, kiln_complex_magnitude(vm, z));
    return kiln_tuple(vm, 2, (KilnValue[]){radius, kiln_float(vm, atan2(z.imag, z.real))});
}

static KilnValue cmath_rect(KilnVm *vm, void *state, const KilnArg *args) {
    double radius = args[0].as_float, angle = args[1].as_float;
    if (isinf(angle) && radius != 0 && !isnan(radius))
        raise_domain_error(vm);
    if (angle == 0)
        return kiln_complex(vm, (Parts){radius, isnan(radius) ? 0 : angle * copysign(1, radius)});
    if (!isfinite(angle) && radius == 0)
        return kiln_complex(vm, (Parts){0, 0});
    if (isnan(angle) && isinf(radius))
        return kiln_complex(vm, (Parts){INFINITY, NAN});
    return kiln_complex(vm, (Parts){radius * cos(angle), radius * sin(angle)});
}

static KilnValue cmath_isfinite(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_bool(is_finite(kiln_to_complex(vm, args[0].value)));
}

static KilnValue cmath_isinf(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_bool(has_infinity(kiln_to_complex(vm, args[0].value)));
}

static KilnValue cmath_isnan(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_bool(has_nan(kiln_to_complex(vm, args[0].value)));
}

static KilnValue cmath_isclose(KilnVm *vm, void *state, const KilnArg *args) {
    Parts a = kiln_to_complex(vm, args[0].value), b = kiln_to_complex(vm, args[1].value);
    double relative = args[2].as_float, absolute = args[3].as_float;
    if (relative < 0 || absolute < 0)
        kiln_raise(vm, &kiln_value_error, "tolerances must be non-negative");
    if (has_infinity(a) || has_infinity(b))
        return kiln_bool(a.real == b.real && a.imag == b.imag);
    double distance = hypot(a.real - b.real, a.imag - b.imag);
    return kiln_bool(distance <= absolute ||
                     distance <= relative * fmax(hypot(a.real, a.imag), hypot(b.real, b.imag)));
}

static KilnValue get_infj(KilnVm *vm, void *state) {
    return kiln_complex(vm, (Parts){0, INFINITY});
}

static KilnValue get_nanj(KilnVm *vm, void *state) {
    return kiln_complex(vm, (Parts){0, NAN});
}

#define OF_ONE(name, ...) KILN_FUNCTION(#name, cmath_##name, KILN_ANY("z"), KILN_POSITIONAL),

// clang-format off
KILN_MODULE(cmath, .members = KILN_MEMBERS(
    FUNCTIONS(OF_ONE)
    OF_ONE(log10, ) OF_ONE(phase, ) OF_ONE(polar, ) OF_ONE(isfinite, ) OF_ONE(isinf, ) OF_ONE(isnan, )
    KILN_FUNCTION("log", cmath_log, KILN_ANY("z"), KILN_OPTIONAL("base"), KILN_POSITIONAL),
    KILN_FUNCTION("rect", cmath_rect, KILN_FLOAT("r"), KILN_FLOAT("phi"), KILN_POSITIONAL),
    KILN_FUNCTION("isclose", cmath_isclose, KILN_ANY("a"), KILN_ANY("b"), KILN_KEYWORDS,
                  KILN_FLOAT_OR("rel_tol", 1e-9), KILN_FLOAT_OR("abs_tol", 0)),
    KILN_FLOAT_CONSTANT("pi", 3.14159265358979323846),
    KILN_FLOAT_CONSTANT("tau", 6.28318530717958647692),
    KILN_FLOAT_CONSTANT("e", 2.71828182845904523536),
    KILN_FLOAT_CONSTANT("inf", INFINITY),
    KILN_FLOAT_CONSTANT("nan", NAN),
    KILN_PROPERTY("infj", get_infj, NULL),
    KILN_PROPERTY("nanj", get_nanj, NULL)));
// clang-format on
