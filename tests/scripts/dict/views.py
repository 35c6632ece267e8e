# Views are live, and those of keys and items act as sets.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


d = {1: "a", 2: "b"}
keys, values, items = d.keys(), d.values(), d.items()
d[3] = "c"
for view in (keys, values, items):
    print(view, len(view), list(reversed(view)), type(iter(view)).__name__, view.mapping[1])
print(1 in keys, "a" in values, (1, "a") in items, (1, "b") in items, [1, "a"] in items, 1 in items)
for other in ({2, 5}, [2, 5], {2: 0, 5: 0}.keys()):
    print(keys & other, keys | other, keys - other, keys ^ other, keys.isdisjoint(other))
    print(other & keys, other | keys, other - keys, other ^ keys)
for other in ({1, 2}, {1, 2, 3}, {1, 2, 4}, frozenset(range(5)), dict.fromkeys([3, 2, 1]).keys()):
    print(keys < other, keys <= other, keys == other, keys != other, other < keys, keys >= other)
print(keys == [1, 2, 3], values == values, values == d.values(), keys.isdisjoint([]))
left, right = {1: [], 2: 2}.items(), {1: [], 2: 3}.items()
print(sorted(left ^ right), left == right, left == {2: 2, 1: []}.items(), left & {(2, 2)})
d["values"] = values
print(values)
fails(lambda: left | right)
fails(lambda: keys & 1)
fails(lambda: values & {1})
fails(lambda: keys < [1])
fails(lambda: hash(keys))
fails(lambda: type(keys)())
