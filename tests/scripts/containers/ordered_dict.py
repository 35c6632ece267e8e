"""An OrderedDict, against a list that does the same, and as the dict that it also is."""
import copy
import json
from collections import OrderedDict

for size in 1, 3, 20, 300:
    seed, order = size, list(range(size))
    table = OrderedDict.fromkeys(order, "value")
    for turn in range(500):
        seed = (seed * 75 + 74) % 65537
        action, key, last = seed % 5, seed // 5 % (size + 2), bool(seed // 7 % 3 % 2)
        if key not in order:
            order.append(key)
            table[key] = "value"
        elif action == 0:
            assert table.popitem(last) == (order.pop(-last), "value")
        elif action == 1:
            order.remove(key)
            del table[key]
        else:
            order.remove(key)
            order.insert(len(order) * last, key)
            table.move_to_end(key, last)
        assert not order or (next(iter(table)), next(reversed(table))) == (order[0], order[-1])
    print(list(table) == order, list(reversed(table)) == order[::-1], len(table),
          all(table[key] == "value" for key in order))

table = OrderedDict(a=1, b=2, c=3)
table.move_to_end("c", last=False)
print(table, json.dumps(table), (lambda **named: named)(**table), dict(table), copy.copy(table))
print(table == dict(a=1, b=2, c=3), table == OrderedDict(a=1, b=2, c=3), table != table.copy())
print(table | {"z": 0}, {"z": 0} | table, table.setdefault("d"), table.setdefault("a", default=5))

# The key that is there stays, though an equal one names it.
table = OrderedDict.fromkeys([1, 2, 3])
table.move_to_end(1.0)
table.move_to_end(3.0, False)
print(table)

for attempt in (lambda: table.move_to_end(9), lambda: table.move_to_end([]),
                lambda: OrderedDict().popitem(False), lambda: OrderedDict([(1,)]),
                lambda: OrderedDict([(1, 2, 3)])):
    try:
        attempt()
    except (KeyError, TypeError, ValueError) as error:
        print(repr(error))


class Recent(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        self.move_to_end(key)


recent = Recent([("a", 1), ("b", 2), ("a", 3)])
recent.update(b=4)
print(recent, recent.setdefault("c", 5), recent.popitem(last=False))
