# Slice objects.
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


s = slice(1, "b", [3])
print(s, slice(2), slice(1, 2), s.start, s.stop, s.step, s.__reduce__())
print(s == slice(1, "b", [3]), slice(1) != slice(2), slice(1, 2) < slice(1, 3), s == (1, "b", [3]))
for s in (slice(None), slice(None, None, -1), slice(-3, 100, 2), slice(100, -100, -10**30)):
    print([s.indices(length) for length in (0, 1, 10, 10**30)])
show(lambda: s.indices(-1))
show(lambda: slice(1, 2, 0).indices(1))
show(lambda: slice("a").indices(1))
show(lambda: hash(s))
fails(lambda: slice())
fails(lambda: s.indices(1.0))
