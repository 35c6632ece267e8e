# all, any, min, max and sum.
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


def noisy(*items):
    for item in items:
        print("giving", item)
        yield item


print(all([]), any([]), all(noisy(1, 0, 2)), any(noisy(0, [1], 2)), all("ab"), any((0, "")))
print(min(3, 1, 2), max(3, 1, 2), min(1, 1.0), max(1.0, 1), min(-0.0, 0.0), max(1e300, 2.5, 7))
print(min("bca"), max(["aa", "b", "cc"], key=len), min(3, -1, 1, key=abs), max([1], key=None))
print(min([], default=None), max((), default=5, key=abs), max(range(4), default=9))
print(max(([i] for i in range(20)), key=lambda x: [x[0] % 7]), min({(2, 1), (1, 9)}))
nan = float("nan")
print(min(nan, 1.0), min(1.0, nan), max(nan, 1.0), max([1.0, nan]))
print(sum([]), sum(range(10)), sum([0.1] * 10), sum([1, 2.5, True]), sum([1], start=10**20))
start = [0]
print(sum(([i] for i in range(4)), start), start, sum([-0.0], -0.0), sum([1e38] * 9))
show(lambda: min([]))
show(lambda: max())
show(lambda: max(1))
show(lambda: max(1, 2, default=0))
show(lambda: min(1, "a"))
show(lambda: sum(["a"], ""))
show(lambda: sum([b"a"], b""))
show(lambda: sum([1, "a"]))
fails(lambda: max([1], bad=1))
fails(lambda: all(1))
