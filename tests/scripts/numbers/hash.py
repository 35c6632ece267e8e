# Equal numbers hash alike: a hash is the number modulo a prime of the word's size.
import sys

prime = 2**61 - 1 if sys.maxsize > 2**32 else 2**31 - 1


def expected(numerator, denominator):
    residue = abs(numerator) * pow(denominator, -1, prime) % prime
    result = -residue if numerator < 0 else residue
    return -2 if result == -1 else result


print(hash(0), hash(1), hash(-1), hash(-2), hash(2**30 - 1), hash(-0.0), hash(-1.0), hash(7.0))
print(hash(float("inf")), hash(float("-inf")))
for n in (prime - 1, prime, prime + 1, 2**62, 2**64 - 1, prime**3, 10**50):
    print(hash(n) == expected(n, 1), hash(-n) == expected(-n, 1))
for x in (0.5, -0.1, 1e22, 1.7e308, 5e-324, 2.0**61):
    print(hash(x) == expected(*x.as_integer_ratio()))
nan = float("nan")
print(len({1, 1.0, True}), len({2**80, 2.0**80}), len({nan, nan}), len({nan, float("nan")}))
