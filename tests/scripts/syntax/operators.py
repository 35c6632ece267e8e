# flake8: noqa
def show(value):
    print("  eval", value)
    return value


def arithmetic(a, b):
    print(a + b, a - b, a * b, a / b, a // b, a % b, a & b, a | b, a ^ b, a << b, a >> b, a ** b)
    print(a + 2, a - 2, a * 2, a / 2, a // 2, a % 2, a & 2, a | 2, a ^ 2, a << 2, a >> 2, a ** 2)
    print(a + b * a ** b - -a // b, a | b ^ a & b << 1 + 1, not a == b, -a ** b, ~a + +b)
    a += b; a -= 1; a *= b; a //= 2; a %= 11; a |= 16; a ^= b; a &= 29; a <<= b; a >>= 1; a **= 2
    a /= 4
    print(a)


arithmetic(7, 3)


def comparisons(a, b):
    values = [a < b, a <= b, a == b, a != b, a > b, a >= b, a is b, a is not b, a in [b], a not in (b,)]
    branches = [1 if a < b else 0, 1 if a <= b else 0, 1 if a == b else 0, 1 if a != b else 0,
                1 if a > b else 0, 1 if a >= b else 0, 1 if a is b else 0, 1 if a is not b else 0,
                1 if a in [b] else 0, 1 if a not in (b,) else 0]
    negated = [0 if not a < 2 else 1, 0 if not a <= 2 else 1, 0 if not a == 2 else 1,
               0 if not a != 2 else 1, 0 if not a > 2 else 1, 0 if not a >= 2 else 1,
               0 if not a is None else 1, 0 if not a in [1, 2] else 1]
    print(values, branches, negated)


for pair in (1, 2), (2, 2), (3, 2), (float("nan"), 2):
    comparisons(*pair)

print(show(1) < show(2) < show(0) < show(9), show(1) < show(2) <= 2 in [2] is not None)
if show(1) < show(2) < show(3):
    print("ascending")
if not show(3) < show(2) < show(1):
    print("not ascending")


def logic(a, b, c):
    results = [a and b, a or b, a and b or c, a or b and c, not a and b, (a or b) and c]
    tests = ""
    tests += "y" if a and b or c else "n"
    tests += "y" if not (a or b) and c else "n"
    tests += "y" if (a if b else c) else "n"
    tests += "y" if not (a if not b else c and a) or 0 else "n"
    a = b and a
    c = a if c else c
    print(results, tests, a, c)


for bits in range(8):
    logic(bits & 1, bits & 2, bits & 4)


class Probe:
    def __getitem__(self, key):
        return key

    def __matmul__(self, other):
        return "matmul"

    def __imatmul__(self, other):
        return "imatmul"


p = Probe()
print(p[1], p[1,], p[:], p[1:], p[:2], p[::3], p[1:2:3, ..., :], p[()], p[*"ab", 1], p[*"a"], p[x := 4])
print(p @ 1)
p @= 1
print(p)
print([*"ab", 1, *(2, 3)], (*"ab",), sorted({*"ab", "c"}), {**{"a": 1}, "b": 2, **{"a": 3}})
print({show(1): show(2), show(3): show(4)})
