# int / int is rounded once, however large the operands.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__


print(10**400 / 10**399, 1 / 10**400, -1 / 10**400, 0 / -(10**30), 0 / -5, 10**30 / -7)
print((2**53 + 1) / 1, (2**53 + 3) / 1, (2**54 + 2) / 2, (2**200 + 2**147 + 1) / 2**147)
print(1 / 2**1074, 1 / 2**1075, 3 / 2**1076, 3 / 2**1075, 1 / (2**1075 - 1), 1 / 2**1022)
largest = 2**1024 - 2**971
for n in (largest, largest + 2**970 - 1, largest + 2**970, 2**1024):
    print(attempt(lambda: n / 1), attempt(float, n), attempt(lambda: -3 * n / 3))
print(float(2**53 + 1), float(2**62 - 1), float(2**100 + 2**47), float(2**100 + 2**47 + 1))
