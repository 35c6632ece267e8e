# Every method of set, and its errors.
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


s = set([1, 2, 2.0, True])
s.add(3)
s.discard(1)
s.discard(9)
s.remove(2)
s.update([4], (5, 6), {7: 0})
print(s, set(), len(s), 3 in s, 1 in s, s.copy() == s, s.copy() is s, s.pop(), s)
for other in ([4, 5, 5, 1], {4, 5, 1}, {4: 0, 1: 0}, range(20), (), s):
    print(s.union(other), s.intersection(other), s.difference(other), s.symmetric_difference(other))
    print(s.isdisjoint(other), s.issubset(other), s.issuperset(other))
    for name in ("update", "intersection_update", "difference_update",
                 "symmetric_difference_update"):
        t = s.copy()
        print(getattr(t, name)(t if other is s else other), t)
print(s.union(), s.intersection([4, 5], [5, 6]), s.difference([4], [5]), s.__reduce__())
t = u = {1, 2}
t |= {3}
t &= {2, 3}
t ^= {3, 4}
t -= {2}
print(u, t | {1}, t & {1}, t - {1}, t ^ {1})
samples = [set(), {1}, {2}, {1, 2}]
for x in samples:
    print([(x < y, x <= y, x == y, x != y, x > y, x >= y) for y in samples])
s.clear()
show(s.pop)
show(lambda: s.remove((1, 2)))
show(lambda: s.add([]))
show(lambda: [] in s)
show(lambda: {s})
fails(lambda: s | [1])
fails(lambda: s <= [1])
fails(lambda: s.union(1))
