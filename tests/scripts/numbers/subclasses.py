# Subclasses of int and float.
class Count(int):
    def __new__(cls, value, unit=""):
        self = super().__new__(cls, value)
        self.unit = unit
        return self


class Metres(float):
    def __add__(self, other):
        return Metres(float(self) + other)

    def __rsub__(self, other):
        return "reflected"


class Named(int):
    def __str__(self):
        return "named"


for value in (0, -5, 2**40, -(10**30)):
    n = Count(value, "eggs")
    print(n, n.unit, n == value, hash(n) == hash(value), bool(n), n + 1, 1.5 * n, n**2, f"{n:_x}")
    print([type(x).__name__ for x in (n, +n, -n, abs(n), int(n), n.real, n >> 0, round(n), n**1)])
print("abc"[Count(1)], list(range(Count(2))), Count("12"), type(Count.from_bytes(b"a")).__name__)

x = Metres("1.5")
x.note = "kept"
print(x, x.note, type(x + 1).__name__, type(1 + x).__name__, 1.0 - x, 1 - x, x == 1.5, Metres())
print([type(y).__name__ for y in (+x, float(x), x.real, round(x, 1), Metres.fromhex("1"))])
print(f"{Named(3)} {Named(3):d} {Named(3)!r}", {1.5: "found"}[x])
