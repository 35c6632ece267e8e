"""What is one step in CPython is one step to a timer's callback, whether that reads or writes."""
# Not on a board: it needs virtual time, in which a timer falls due at the same points in each run.
import json
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from weakref import WeakValueDictionary

import kiln
import simulated

simulated.use_virtual_time()
for _ in range(1000):  # after which each safe point takes a microsecond
    pass


def race(callback, *operations):
    """What the callback returned, in a dozen runs beside each of the operations."""
    seen = []
    timer = kiln.every(0.000007, lambda: seen.append(callback()))
    for operation in operations:
        enough = len(seen) + 12
        while len(seen) < enough:
            operation()
    timer.end()
    return set(seen)


def toggle(container, add):
    if len(container) > 10:
        container.popitem() if isinstance(container, dict) else container.pop()
    else:
        add(10)
    return "changed"


# A callback that reads sees each container before or after: with 0 items or with 10.
ordered = OrderedDict.fromkeys(range(8))
print(race(lambda: len(ordered), lambda: ordered.move_to_end(3) or ordered.move_to_end(4),
           lambda: ordered.move_to_end(3, False) or ordered.move_to_end(4, False)))

pairs = [(n * 7 % 10, n) for n in range(10)]
print(race(lambda: len(pairs), pairs.sort, lambda: pairs.sort(key=itemgetter(1))))

for container, method in (({}, "update"), (OrderedDict(), "update"), (Counter(), "update"),
                          (set(), "update"), (deque(), "extend"), ([], "extend")):
    fill = getattr(container, method)
    print(race(lambda: len(container), lambda: container.clear() or fill(pairs),
               lambda: container.clear() or fill(iter(pairs))) - {0, 10})

numbers = array("h")
print(race(lambda: len(numbers), lambda: numbers.__imul__(0).extend([1] * 10)) - {0, 10})

square = lru_cache(3)(lambda n: n * n)
square(1), square(2), square(3)
print(race(lambda: square.cache_info().currsize, lambda: (square(1), square(2)),
           lambda: (square(4), square(5), square(6), square(7))))

# A callback that writes does not spoil a copy that is being made.
for table in {}, OrderedDict(), defaultdict(int):
    table.update(dict.fromkeys(range(10), 1))
    print(race(lambda: toggle(table, lambda key: table.setdefault(key, 1)),
               lambda: list(table.items()), lambda: sorted(table), lambda: sum(table.values()),
               lambda: max(table, key=table.get), lambda: set(table),
               lambda: sorted(table.items(), key=itemgetter(1)), lambda: list(chain(table, table)),
               table.copy, lambda: OrderedDict(table), lambda: repr(table),
               lambda: json.dumps(table), lambda: table.keys() - {1}))

members, queue = set(range(10)), deque(range(10))
for container, add in (members, lambda _: members.add(object())), (queue, queue.append):
    print(race(lambda: toggle(container, add), lambda: tuple(container), container.copy,
               lambda: list(islice(chain(container), 15)), lambda: Counter(container),
               lambda: repr(container)))

things = [OrderedDict() for _ in range(12)]
weak = WeakValueDictionary(enumerate(things[:10]))
print(race(lambda: weak.update({10: things[10]} if weak.pop(10, None) is None else {}),
           lambda: next(iter(weak)), lambda: list(weak.items())))

# Nor is what it writes lost.
samples, added, taken = array("i"), [], []


def sample():
    added.append(len(added))
    samples.append(added[-1])
    return "sampled"


race(sample, lambda: samples and taken.append(samples.pop()), lambda: samples.__imul__(1),
     lambda: samples.extend(array("i")), samples.reverse)
print(sorted(taken + list(samples)) == added)

# A loop that may have no end still lets callbacks in.
ticks = []
timer = kiln.every(0.0001, lambda: ticks.append(1))
sum(map(abs, range(1000)))
timer.end()
print(len(ticks) > 5)
