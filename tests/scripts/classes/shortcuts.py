# The interpreter enters these calls by itself, from their second time on. They must not differ.
class Left:
    def __init__(self, name="left", *, extra=None):
        self.name = name

    def __add__(self, other):
        return "added" if other == 1 else NotImplemented

    def __getitem__(self, key):
        return key * 2

    @property
    def title(self):
        return self.name.title()


class Right(float):
    def __radd__(self, other):
        return "reflected"


class Plain:
    def __init__(self, result):
        return result

    def method(self, a, b=2, c=3):
        return a, b, c


def attempt(action):
    try:
        return action()
    except (TypeError, ValueError, IndexError, KeyError) as error:
        return type(error).__name__


def in_place(left, right):
    left += right
    return left


for turn in range(40):
    left, bound, data = Left(), Plain(None).method, bytearray(b"ab")
    results = [left + 1, left + Right(), attempt(lambda: left + left), attempt(lambda: left + 2),
               in_place(left, 1), attempt(lambda: in_place(left, "a")), left[turn], left.title,
               attempt(lambda: Plain(1)), bound(1), bound(1, 5), bound(1, 5, 6), attempt(bound),
               attempt(lambda: data.__setitem__(0, 256)), [byte for byte in data], data[-1],
               attempt(lambda: {1: 2}[2]), {1.0: 2}[1], {(1, "a"): 3}[1, "A".lower()], not data]
    if turn == 20:
        Left.__iadd__ = lambda self, other: "in place"
        Plain.method.__defaults__ = (9,)
        Plain.method.__defaults__ = (8, 9)
    if turn % 13 == 0:
        print(results)
Left.__name__ = "Renamed"
print(Left.__name__, Left.__qualname__)
