# Ints and floats under every operator, and floats to text and back. An argument sets the rounds.
# Not on a board: it imports the package beside it.
import operator
import struct
import sys

from seeded import Seeded

random = Seeded(2)
NAMES = "add sub mul truediv floordiv mod lt eq and_ or_ xor".split()


def number():
    kind = random.below(4)
    if kind == 0:
        return struct.unpack("<d", random.bits(64).to_bytes(8))[0]
    if kind == 1:
        return (random.bits(20) - 2 ** 19) / random.pick([1, 8, 10, 1000])
    size = random.pick([3, 30, 31, 32, 62, 63, 64, 65, 200])
    return random.pick([random.bits(size), 2 ** size + random.below(3) - 1]) * random.pick([1, -1])


def attempt(function, *args):
    try:
        return function(*args)
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error).__name__


for _ in range(random.rounds(sys.argv, 60)):
    a, b, small = number(), number(), random.below(70)
    print(a, b, [attempt(getattr(operator, name), a, b) for name in NAMES])
    print([attempt(each, a, small) for each in (operator.lshift, operator.rshift, divmod)],
          attempt(round, a, small % 12 - 4), attempt(int, a), float(repr(a)).hex())
