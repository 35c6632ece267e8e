"""Operations of the library's containers that touch no more items than they need."""
import logging
import weakref
from array import array
from collections import Counter, deque


class Thing:
    def __init__(self, number):
        self.number = number


things = [Thing(n) for n in range(4)]
values = weakref.WeakValueDictionary(enumerate(things))
keys = weakref.WeakKeyDictionary({thing: thing.number for thing in things})
members = weakref.WeakSet(things)
print(next(iter(values)), list(values), values.popitem()[0], keys.popitem()[1], list(keys.values()))
print(sorted(members.pop().number for _ in range(4)), len(members), list(members))

names = "a.b.c.d", "a.x", "a.b", "ab", "a", "a.b.c", "a.b.e.f"
for name in names:
    logging.getLogger(name)
print([logging.getLogger(name).parent.name for name in names])

numbers = array("h", [1, 2, 3, 2, 258])
print(numbers.index(2), numbers.index(2, 2), numbers.count(2), numbers.pop(0), numbers.remove(2))
numbers.reverse()
numbers.byteswap()
numbers *= 3
print(numbers, numbers < numbers[:1], numbers[:3] == array("d", numbers[3:6]), numbers[:2] * 0)

print(Counter("aab") & Counter("abbc"), deque("ab") == deque("abc"), deque("ab") < deque("b"),
      deque([1, 2], 5) * 3, {1, 2}.difference({2: 0, 3: 0}))
