"""Exact linear algebra: a number class and a matrix class that work through their operators."""
from math import gcd


def coerced(method):
    def wrapper(self, other):
        if isinstance(other, int):
            other = Ratio(other)
        return method(self, other) if isinstance(other, Ratio) else NotImplemented
    wrapper.__name__ = method.__name__
    return wrapper


def ordered(cls):
    cls.__gt__ = coerced(lambda a, b: b < a)
    cls.__le__ = coerced(lambda a, b: not b < a)
    cls.__ge__ = coerced(lambda a, b: not a < b)
    return cls


@ordered
class Ratio:
    __slots__ = "top", "bottom"

    def __new__(cls, top, bottom=1):
        if not bottom:
            raise ZeroDivisionError(f"{top}/0")
        self = object.__new__(cls)
        common = gcd(top, bottom) * (-1 if bottom < 0 else 1)
        self.top, self.bottom = top // common, bottom // common
        return self

    __add__ = __radd__ = coerced(
        lambda a, b: Ratio(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom))
    __mul__ = __rmul__ = coerced(lambda a, b: Ratio(a.top * b.top, a.bottom * b.bottom))
    __sub__ = coerced(lambda a, b: a + -b)
    __rsub__ = coerced(lambda a, b: b - a)
    __truediv__ = coerced(lambda a, b: a * Ratio(b.bottom, b.top))
    __rtruediv__ = coerced(lambda a, b: b / a)
    __lt__ = coerced(lambda a, b: (a - b).top < 0)
    __eq__ = coerced(lambda a, b: (a.top, a.bottom) == (b.top, b.bottom))

    def __hash__(self):
        return hash(self.top if self.bottom == 1 else (self.top, self.bottom))

    def __neg__(self):
        return Ratio(-self.top, self.bottom)

    def __bool__(self):
        return self.top != 0

    def __float__(self):
        return self.top / self.bottom

    def __format__(self, spec):
        return format(str(self), spec)

    def __repr__(self):
        return f"{self.top}/{self.bottom}".removesuffix("/1")


class Matrix(list):
    @classmethod
    def build(cls, size, cell):
        return cls([cell(i, j) for j in range(size)] for i in range(size))

    def __matmul__(self, other):
        return Matrix([sum(a * b for a, b in zip(row, column)) for column in zip(*other)]
                      for row in self)

    def __invert__(self):
        size = len(self)
        rows = [row + [int(i == j) for j in range(size)] for i, row in enumerate(self)]
        for k in range(size):
            pivot = max(range(k, size), key=lambda i: max(rows[i][k], -rows[i][k]))
            rows[k], rows[pivot] = rows[pivot], rows[k]
            rows[k] = [cell / rows[k][k] for cell in rows[k]]
            for i, row in enumerate(rows):
                if i != k and row[k]:
                    row[:] = (a - row[k] * b for a, b in zip(row, rows[k]))
        return Matrix(row[size:] for row in rows)

    def __str__(self):
        width = max(len(str(cell)) for row in self for cell in row)
        return "\n".join(" ".join(f"{cell:>{width}}" for cell in row) for row in self)


hilbert = Matrix.build(4, lambda i, j: Ratio(1, i + j + 1))
print(hilbert, ~hilbert, hilbert @ ~hilbert == Matrix.build(4, int.__eq__), sep="\n")
try:
    ~Matrix.build(3, lambda i, j: Ratio(i + j))
except ZeroDivisionError as error:
    print("singular:", error)

root = Ratio(1)
for _ in range(7):
    root = (root + 2 / root) / 2
print(root, float(root), 1 < root <= 2, {Ratio(4, 2), 2, Ratio(2)})
