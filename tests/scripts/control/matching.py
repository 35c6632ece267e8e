"""The match statement."""

from collections import OrderedDict, UserList, deque


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1.5 | 2 + 3j | "text" as value:
            return "literal", value
        case []:
            return "empty"
        case [first, *middle, last] if first == last:
            return "ends alike", middle
        case (Point(0, y) | Point(y, 0), *_):
            return "on an axis", y
        case {"kind": str(kind), **rest}:
            return kind, rest
        case Point(x=x, y=[y]):
            return x, y
        case int() | bytes():
            return "by class"
        case _:
            return "other"


for subject in (None, 1, 0.0, 2 + 3j, "text", "tt", (), [1, 2, 3, 1], deque([7, 7]), UserList([]),
                [Point(4, 0)], OrderedDict(kind="a", size=2), {"kind": 1}, Point(1, (2,)), b"",
                {1}):
    print(describe(subject))
try:
    match Point(1, 2):
        case Point(1, 2, 3):
            pass
except TypeError as error:
    print(error)
