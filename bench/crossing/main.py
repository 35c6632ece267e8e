"""Calls `into` C or `out` of it, as the argument says."""

import sys

import crossing

COUNT = 10_000_000


def into():
    add, total = crossing.add, 0
    for i in range(COUNT):
        total = add(total, i)
    return total


print(into() if sys.argv[1] == "into" else crossing.drive(lambda a, b: a + b, COUNT))
