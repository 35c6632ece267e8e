# Every method of dict, and its errors.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


d = dict([("a", 1), "b2"], c=3, iterable=4)
print(d, dict(), dict(d) == d, dict(zip("xy", range(2))), len(d), "a" in d, 1 in d)
print(d.get("a"), d.get("z"), d.get("z", 0), d.setdefault("a", 9), d.setdefault("e"), d)
print(d.pop("b"), d.pop("b", None), d.popitem(), d)
d.update({"a": 0}, f=5)
d.update([(1, 1), (1.0, 2), (True, 3)])
d.update()
d.update(d)
del d["c"]
d["c"] = "last"
copy = d.copy()
d.clear()
copy["new"] = 1
print(d, copy, list(reversed(copy)), dict.fromkeys("aba"), {}.fromkeys(range(2), []))
print({1: 2, 3: 4} == {3: 4, 1: 2.0}, {1: 2} != {1: 3}, {1: 2} == {2: 2}, {} == [])
print({1: 1, 2: 2} | {2: 0, 3: 3})
d |= [(1, 2)]
d["self"] = d
print(d)
show(lambda: d[(1, 2)])
show(lambda: d.pop("z"))
show(lambda: d.__delitem__(None))
show(lambda: {}.popitem())
show(lambda: d[[]])
show(lambda: d.get({}))
show(lambda: dict([1]))
show(lambda: dict([(1, 2), (1, 2, 3)]))
show(lambda: dict(1))
fails(lambda: dict({}, {}))
fails(lambda: d | [(1, 2)])
fails(lambda: d < d)
fails(lambda: d.get(key=1))
