"""Removing and adding keys at either end and in the middle, against a list that does the same."""


def numbers(seed):
    while True:
        seed = (seed * 75 + 74) % 65537
        yield seed


# The index changes its width after 254 entries.
for size in 5, 40, 254, 255:
    draw = numbers(size)
    order = list(range(size))
    table = dict.fromkeys(order).copy()
    for turn in range(600):
        action, key = next(draw) % 7, next(draw) % (size + 3)
        if action == 0 and order:
            assert table.popitem()[0] == order.pop()
        elif action in (1, 2) and order:
            del table[order.pop(0 if action == 1 else -1)]
        elif action == 3 and key in order:
            order.remove(key)
            del table[key]
        elif key not in order:
            order.append(key)
            table[key] = None
        assert (key in table) == (key in order) and len(table) == len(order)
        assert not order or (next(iter(table)), next(reversed(table))) == (order[0], order[-1])
    print(size, len(table), list(table) == order, list(reversed(table)) == order[::-1])

# One key that comes and goes, on top of a stack that grows.
table = {}
for n in range(300):
    table["top"] = n
    table.popitem()
    table[n] = n
print(len(table), "top" in table, all(n in table for n in range(300)))

# A table that is emptied from the front, from the back and from the middle, and then used again.
for keys in range(100), range(99, -1, -1), [*range(1, 99), 0, 99]:
    table = dict.fromkeys(range(100))
    for key in keys:
        del table[key]
    print(list(table), list(reversed(table)), table.setdefault("a", 1), table.popitem(), table)
