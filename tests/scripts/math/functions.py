# The functions of one or two floats: their values, special cases and errors.
import math


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


def show(function, *args):
    result = attempt(function, *args)
    return f"{result:.12g}" if isinstance(result, float) else result


inf, nan = math.inf, math.nan
print(math.pi, math.tau, math.e, inf, nan)
for name in ("sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh "
             "tanh asinh acosh atanh erf erfc gamma lgamma fabs degrees radians ulp frexp modf "
             "isfinite isinf isnan").split():
    function = getattr(math, name)
    print(name, [show(function, x) for x in (0, -0.0, 0.5, 1, -1, -2.5, 2000, inf, -inf, nan)])
for name in "atan2 copysign fmod remainder pow nextafter log".split():
    for x in (0.0, -0.0, 1, -7.5, 1e300, inf, -inf, nan):
        print(name, [show(getattr(math, name), x, y) for y in (0, 1, -3, 0.5, 5, inf, -inf, nan)])
print(attempt(math.sqrt, "4")[:9], attempt(math.sqrt, 10**400), attempt(math.log, None))
print(math.ulp(1.7976931348623157e308), math.nextafter(1, 2), math.gamma(6), math.sqrt(True))
print(math.remainder(3.4110482760595195e-278, 5e-324), math.remainder(-4, 2))
for exponent in (0, 10, -1074, -1076, 1024, 10**30, -(10**30), 1.0):
    print(attempt(math.ldexp, 1.5, exponent), attempt(math.ldexp, -0.0, exponent))
