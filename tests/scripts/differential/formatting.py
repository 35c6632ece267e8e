# Random format specifications and slices. An argument sets the number of rounds.
# Not on a board: it imports the package beside it.
import sys

from seeded import Seeded

random = Seeded(3)
VALUES = [0, 7, -1234567, 2 ** 70, 0.0, -0.0, 2.5, -1e-7, 1234567.891, 1e22, float("inf"), "é€x",
          True]


def maybe(*choices):
    return random.pick(choices) if random.below(3) == 0 else ""


def attempt(function, *args):
    try:
        return repr(function(*args))
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error).__name__


def splice(part, new):
    items = list(range(7))
    items[part] = new
    del items[part]
    return items


for _ in range(random.rounds(sys.argv, 150)):
    value, size = random.pick(VALUES), maybe("1", "9", "14")
    precision = maybe(".0", ".3", ".17")
    spec = (maybe("<", "^", "=", "é>", "0=") + maybe(*"+- ") + maybe("z") + maybe("#") + maybe("0")
            + size + maybe(*",_") + precision + random.pick(["", "", *"bdxXoeEfFgG%s"]))
    old = "%" + maybe(*"+- #0") + maybe(*"+- #0") + size + precision + random.pick("dxoeEfgGsra")
    print(value, spec, attempt(format, value, spec), old, attempt(old.__mod__, value))
    part = slice(*[random.pick([None, None, 0, 1, 2, 5, 9, -1, -2, -9, 2 ** 70]) for _ in "abc"])
    print(part, [attempt(each.__getitem__, part) for each in ("aé€cdef", b"abcdefg", range(7))],
          attempt(splice, part, "xyz"[:random.below(4)]))
