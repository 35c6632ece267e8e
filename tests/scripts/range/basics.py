# Ranges as sequences.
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


for r in (range(4), range(2, 9, 3), range(5, -4, -2), range(0), range(3, 1), range(True, 2, 9)):
    print(r, list(r), list(reversed(r)), len(r), bool(r), r.start, r.stop, r.step)
    print(r[1:], r[::-1], r[-2:10:2], [x for x in range(-5, 10) if x in r], r.count(3), 2.0 in r)
r = range(2, 20, 3)
print(r[0], r[-1], r.index(8), r.index(8.0), r.count(8.0), "a" in r, True in range(2))
print(range(0) == range(5, 2), range(1, 2, 5) == range(1, 2), range(0, 5, 2) == range(0, 6, 2))
print(range(3) != range(4), range(3) == [0, 1, 2], len({range(0), range(2, 2), range(1)}))
walker = iter(r)
print(next(walker), walker.__length_hint__(), list(walker), next(walker, None), r.__reduce__())
show(lambda: r[6])
show(lambda: r[-7])
show(lambda: r["a"])
show(lambda: r.index(3))
show(lambda: range(1, 2, 0))
show(lambda: range(1.0))
fails(lambda: range())
fails(lambda: range(1, 2, 3, 4))
fails(lambda: range(stop=1))
fails(lambda: r < r)
fails(lambda: setattr(r, "start", 1))
