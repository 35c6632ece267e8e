# Subclasses of tuple hold items and attributes.
class Point(tuple):
    def __new__(cls, x, y):
        return super().__new__(cls, (x, y))

    def __init__(self, x, y):
        self.label = [x + y]

    @property
    def x(self):
        return self[0]


class Plain(tuple):
    pass


p = Point("a" * 3, "b" * 2)
x, y = p
print(p, p.x, p.label, x, y, p == ("aaa", "bb"), hash(p) == hash(("aaa", "bb")))
print([type(v).__name__ for v in (p, p[:], p * 1, p + (), () + p, tuple(p), Plain(), Plain(p))])
print(Plain(), Plain(range(9)), Plain() is Plain(), Plain([1]) < (2,))
