# floor(), ceil() and trunc(), and isclose().
import math


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


class Special(float):
    def __floor__(self):
        return "floor"

    def __ceil__(self):
        return "ceil"

    def __trunc__(self):
        return "trunc"


class Floats:
    def __float__(self):
        return -1.5


for x in (2.5, -2.5, -0.0, 1e22, -(2.0**63), 10**30 + 1, True, math.inf, math.nan, Special(1),
          Floats(), "1"):
    print(attempt(math.floor, x), attempt(math.ceil, x), attempt(math.trunc, x))
for a, b in ((1, 1 + 1e-10), (1, 1.01), (0, 1e-20), (math.inf, math.inf), (math.inf, 1e308),
             (math.nan, math.nan)):
    print(math.isclose(a, b), math.isclose(a, b, rel_tol=0.1), math.isclose(a, b, abs_tol=1e-9))
print(attempt(math.isclose, 1, 1, rel_tol=-1))
