# pow() of ints, with and without a modulus.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


class Custom:
    def __pow__(self, exponent, modulus=None):
        return exponent, modulus


print(2**0, 0**0, 0**5, (-2) ** 63, (-3) ** 41, 2**-2, (-2) ** -3, 10**-400, True**True)
print(1 ** 10**30, (-1) ** (10**30 + 1), 0 ** 10**30)
for modulus in (1, -1, 7, -7, 2**31 - 1, 2**61 - 1, -(10**30) - 57):
    print([pow(a, b, modulus) for a in (3, -(10**25)) for b in (0, 1, 77, -1, -5)])
print(pow(2, 2**127 - 2, 2**127 - 1), pow(base=2, exp=5, mod=None), pow(2, 5, mod=7))
print((2).__pow__(5, 7), (2).__pow__(5), (2).__pow__(0.5), (2).__rpow__(5))
print(pow(Custom(), 2), pow(Custom(), 2, 3))
for args in ((2, 3, 0), (2, -1, 4), (0, -1, 5), (2.0, 3, 5), (2, 3.0, 5), (2, 3, "5"), ("2", 3, 5)):
    print(attempt(pow, *args))
