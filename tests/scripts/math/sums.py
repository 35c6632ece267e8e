# fsum(), prod(), hypot() and dist().
import math


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


inf, nan = math.inf, math.nan
for items in ([], [-0.0], [0.1] * 10, [1e100, 1, -1e100], [2**53, 1, 2.0**-100], [2**53, 1],
              [2**53, -0.5, -(2.0**-54)], [1e308, 1e308, -1e308], [inf, 1], [inf, -inf], [nan, inf],
              [2.0**n for n in range(-1000, 1000, 60)], [1, "2"], [10**400]):
    print(attempt(math.fsum, items))
print(math.fsum((-1) ** n / n for n in range(1, 300)))
print(math.prod([]), math.prod(range(1, 30)), math.prod([0.5, 3], start=4), math.prod([2, "ab"]))
for point in ((), (-3,), (3, 4), (0.1, 0.2, 0.3), (1e300, 1e300), (3e-200, 4e-200), (5e-324, 0),
              (nan, inf), (nan, 1), (0, -0.0), (1.7e308, 1.7e308), range(20), ("1",)):
    print(attempt(math.hypot, *point), attempt(math.dist, point, [1] * len(point)))
print(attempt(math.dist, (1, 2), (1,)), attempt(math.dist, 1, 2))
