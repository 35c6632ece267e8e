"""Big-int arithmetic: digits of pi by Machin's formula, Fibonacci numbers and modular powers."""


def arctan_of_inverse(x, unit):
    term = total = unit // x
    n = 1
    while term:
        term //= -x * x
        term += term < 0
        n += 2
        total += term // n
    return total


def main():
    unit = 10 ** 4000
    for _ in range(4):
        pi = 16 * arctan_of_inverse(5, unit) - 4 * arctan_of_inverse(239, unit)
    print(str(pi)[3900:3940])

    a, b = 0, 1
    for _ in range(50000):
        a, b = b, a + b
    print(sum(a * (b + n) % 1000003 for n in range(40)))

    prime = 2 ** 607 - 1
    print(sum(pow(base, prime - 2, prime) % 1000 for base in range(2, 40)))


main()
