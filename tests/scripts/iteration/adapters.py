# enumerate, zip, map and filter.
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


class Numbered(enumerate):
    def __next__(self):
        return "%d: %s" % super().__next__()


class Pairs(zip):
    pass


print(list(enumerate("ab")), list(enumerate(start=-1, iterable="ab")), list(Numbered("ab", 1)))
print(list(zip()), list(zip("ab")), list(zip("abc", range(2), [1, 2, 3])), list(Pairs("a", "b")))
shared = iter(range(7))
print(list(zip(shared, shared, shared)), list(zip("ab", "cd", strict=True)), list(zip(strict=True)))
for lengths in ((1, 2), (2, 1), (1, 1, 2), (2, 2, 1), (0, 0, 0)):
    show(lambda: list(zip(*map(range, lengths), strict=True)))
print(list(map(abs, [-1, 2])), list(map(pow, [2, 3], [3, 2, 1])), list(map(max, *["ab", "ba"] * 2)))
print(list(filter(None, [0, 1, "", "a"])), list(filter(lambda x: x % 3 == 0, range(10))))
print(tuple(map(next, [iter("a"), iter(""), iter("b")])), list(filter(next, [iter("")])))
for item in map(next, [iter("a"), iter("")]):
    print(item)
for walker in (enumerate(""), zip(), map(abs, ""), filter(None, "")):
    print(type(walker), iter(walker) is walker, next(walker, "ended"))
show(lambda: map(abs))
show(lambda: zip([], 1))
show(lambda: enumerate([], 1.0))
show(lambda: list(map(1, [1])))
fails(lambda: filter(None))
