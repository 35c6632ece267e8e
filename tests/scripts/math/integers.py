# The functions of ints of any size.
import math


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


class Six:
    def __index__(self):
        return 6


print([math.factorial(n) for n in (0, 1, 5, 20, 21, 25, 60, Six())])
print(math.factorial(500) % 1000000007, math.perm(5), math.perm(5, None))
for n, k in ((0, 0), (5, 2), (5, 6), (100, 50), (10**20, 2), (Six(), True), (-1, 1), (1, -1)):
    print(attempt(math.comb, n, k), attempt(math.perm, n, k))
print(math.comb(10**30, 10**30 - 1), math.comb(3, 10**30))
for args in ((), (-4,), (0, 0), (12, -18), (True, 0), (Six(), 4, 10), (0, 10**30), (10**30, 0),
             (6**50, -(10**40)), (3**90, 2**70 + 1, 15), (1, 2.0)):
    print(attempt(math.gcd, *args), attempt(math.lcm, *args))
for root in (1, 2, 23170, 2**26 + 1, 2**31 - 1, 2**32, 10**30, 7**200):
    print([math.isqrt(root * root + step) - root for step in (-1, 0, 2 * root, 2 * root + 1)])
print(attempt(math.isqrt, -1), attempt(math.isqrt, 4.0))
print(attempt(math.factorial, -1), attempt(math.factorial, 5.0))
print(attempt(math.factorial, 10**30)[:13], attempt(math.perm, 10**30, 10**29)[:13])
