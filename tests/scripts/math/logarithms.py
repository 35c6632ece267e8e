# Logarithms of ints that no float can hold.
import math


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for n in (2**62, 10**100, 2**1023, 2**1024 - 1, 2**1024, 10**1000, 7**5000):
    print(f"{math.log(n):.14g} {math.log2(n):.14g} {math.log10(n):.14g} {math.log(2, n):.14g}")
print(math.log2(2**5000), math.log10(10**15), math.log(8, 2))
print(attempt(math.log, -(10**1000)), attempt(math.log2, 0), attempt(math.log, 5, 1))
