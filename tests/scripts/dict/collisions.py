"""Keys that all have one hash. A table that meets them changes how it places keys."""
import sys
from collections import namedtuple

PRIME = sys.hash_info.modulus
Pair = namedtuple("Pair", "left right")


class Twin:
    """Equals a built-in value, and hashes as it does."""

    def __init__(self, value):
        self.value = value

    def __hash__(self):
        return hash(self.value)

    def __eq__(self, other):
        return self.value == getattr(other, "value", other)


def check(keys, kind):
    table = kind()
    add = table.add if kind is set else table.setdefault
    add(Twin("early"))
    for key in keys:
        add(key)
    for key in "text", b"bytes", 7, 2.0 ** 70, -0.5, None, (1, (2.0, "x")), frozenset({1, 2}):
        add(key)
    add(Twin("late"))
    equals = ("early", "late", Twin("text"), Twin(keys[-1]), b"bytes", 7.0, 2 ** 70, -0.5, None,
              (True, (2, "x")), Pair(1, (2, Twin("x"))), frozenset({2.0, True}))
    print(len(table), all(key in table for key in keys), [key in table for key in equals])
    print([key in table for key in ("absent", Twin("absent"), 0.5, PRIME * 10 ** 6)])
    for key in equals:
        add(key)
    for key in keys[::2]:
        table.remove(key) if kind is set else table.pop(key)
    copy = table.copy()
    print(len(table), copy == table, keys[0] in copy, keys[1] in copy)


for kind, count in (dict, 80), (set, 420):
    numbers = [n * PRIME for n in range(count)]
    check(numbers, kind)
    check([Pair(n, "") for n in numbers], kind)
check([Twin(n) for n in numbers[:80]], dict)
check([frozenset([n]) for n in numbers[:80]], dict)

# In Kiln, these pairs of blocks leave the hash of a str in one state.
names = [""]
for pair in """TlCYm/SwoFF TZSEV/mBNMv zxvVJ/Bpcgh UjQFd/VBvMu
        ayZZQ/nVuUq mlcpY/SOdEz SHPec/loLKw""".split():
    names = [name + block for name in names for block in pair.split("/")]
check(names, dict)
space = dict.fromkeys(names, 1)
print(eval("+".join(names[::9]), {}, space), (lambda **named: len(named))(**space))


def bury(key, kinds):
    for kind in kinds:
        key = kind([key])
    return key


for kinds in [frozenset, tuple, frozenset], [tuple] * 7:
    table = {bury(n, kinds): n for n in numbers[:70]}
    print(table[bury(numbers[69], kinds)] // PRIME, table[bury(0.0, kinds)],
          table[bury(Twin(PRIME), kinds)] // PRIME, bury(70 * PRIME, kinds) in table)

# It holds the innermost set a million million times.
nest = frozenset()
for _ in range(40):
    nest = frozenset([nest, (nest,)])
table[nest] = 1
print(table.pop(nest), nest in table)
