def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


for base, value in ((int, 5), (int, 10**30), (float, 1.5), (str, "té"), (bytes, b"b"),
                    (bytearray, b"b"), (tuple, (1, 2)), (list, [1]), (dict, {1: 2}),
                    (set, {1}), (frozenset, {1})):
    cls = type("Sub", (base,), {"extra": lambda self: self.note})
    item = cls(value)
    item.note = "noted"
    print(repr(item), item == value, value == item, item.extra(), vars(item), bool(cls()),
          type(base(item)).__name__, isinstance(item, base))


class Celsius(float):
    def __new__(cls, degrees, place):
        self = super().__new__(cls, degrees)
        self.place = place
        return self

    def __str__(self):
        return f"{float(self):.1f} in {self.place}"


class Flag(int):
    def __or__(self, other):
        return Flag(int(self) | other)

    def __radd__(self, other):
        return "reflected"

    def __repr__(self):
        return "Flag(%d)" % self


class Point(tuple):
    def __new__(cls, x, y):
        return tuple.__new__(cls, (x, y))

    x = property(lambda self: self[0])


class Folded(str):
    def __eq__(self, other):
        return self.lower() == other.lower()

    def __hash__(self):
        return hash(self.lower())


warm = Celsius(21.25, "Oslo")
print(warm, warm + 1, repr(warm), round(warm), warm < 22, f"{warm}", "%s %d" % (warm, warm))
print(Flag(1) | 2, Flag(1) + 2, 2 + Flag(1), -Flag(1), "abc"[Flag(1)], {1: "x"}[Flag(1)], +Flag(1))
x, y = point = Point(1, 2)
print(point.x, y, point + (3,), type(point[:]), "%d,%d" % point, hash(point) == hash((1, 2)))
print(Folded("A") == "a", "a" == Folded("A"), {"a": 1}[Folded("A")], type(Folded("A") + ""))


class Stack(list):
    def __init__(self, *items):
        super().__init__(items)

    def __getitem__(self, index):
        return "item", super().__getitem__(index)

    def __setitem__(self, index, value):
        super().__setitem__(index, -value)

    def __iter__(self):
        return reversed(self.copy())


stack = Stack(1, 2)
stack[0] = 5
stack += [3]
a, b, c = stack
print(stack, type(stack), stack[0], [n for n in stack], list(stack), (a, b, c), [*stack])


class Tally(dict):
    def __missing__(self, key):
        return 0


class Lazy(list):
    def __init__(self):
        pass


tally = Tally(z=1)
for letter in "aba":
    tally[letter] += 1
print(tally, tally.get("q"), "q" in tally, "{a}{q}".format_map(tally), type(Tally.fromkeys("a")))
lazy = Lazy()
lazy.append(1)
print(lazy, dict(**tally))
attempt(Flag, "x")
attempt(Point, 1)
