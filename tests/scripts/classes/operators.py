def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


NAMES = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split()


def named(name):
    return lambda self, *others: name


def make(prefix):
    return type("Operand", (), {f"__{prefix}{name}__": named(prefix + name) for name in NAMES})()


def apply(a, b):
    return [a + b, a - b, a * b, a / b, a // b, a % b, a ** b, a @ b, a & b, a | b, a ^ b, a << b,
            a >> b]


def update(x, b):
    r = [x] * 13
    r[0] += b
    r[1] -= b
    r[2] *= b
    r[3] /= b
    r[4] //= b
    r[5] %= b
    r[6] **= b
    r[7] @= b
    r[8] &= b
    r[9] |= b
    r[10] ^= b
    r[11] <<= b
    r[12] >>= b
    return r


print(apply(make(""), 1), update(make("i"), 1), update(make(""), 1.5), sep="\n")
for left in (1, 2.5, 10**30, None, (1,), make("i")):
    print(apply(left, make("r")) == ["r" + name for name in NAMES], end=" ")
print(update(1, make("r")), "a" + make("r"), [1] * make("r"), {1} | make("r"))
attempt(lambda: make("r") + 1)
attempt(lambda: 1 + make(""))


class Unary:
    __neg__, __pos__, __invert__, __abs__ = map(named, ("neg", "pos", "invert", "abs"))
    __divmod__, __rdivmod__ = named("divmod"), named("rdivmod")

    def __pow__(self, exponent, modulus=None):
        return exponent, modulus


u = Unary()
print(-u, +u, ~u, abs(u), divmod(u, 1), divmod(1, u), pow(u, 2), pow(u, 2, 3))
attempt(lambda: -make(""))


class Shy:
    def __add__(self, other):
        print("add", type(self).__name__)
        return NotImplemented

    def __radd__(self, other):
        print("radd", type(self).__name__)
        return NotImplemented

    def __iadd__(self, other):
        print("iadd")
        return NotImplemented


class Inherits(Shy):
    pass


class Overrides(Shy):
    def __radd__(self, other):
        print("radd first")
        return NotImplemented


for right in (Shy(), Inherits(), Overrides()):
    attempt(lambda: Shy() + right)
shy = Shy()
shy += make("r")
print(shy)
u.__add__ = named("instance")
attempt(lambda: u + 1)
