# Making, searching, slicing and comparing tuples.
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


t = (1, "a", 2.5, 1)
print(t, (), (1,), tuple(), tuple("ab"), tuple([1]), tuple(x for x in t), tuple(t) is t)
print(t[0], t[-1], t[1:3], t[::-1], t[5:], t[:] is t, t * 1 is t, len(t), "a" in t, 3 in t)
print(t.count(1), t.index(1), t.index(1, 1), t + (0,), () + (), 2 * (1, 2), t * 0, t * -3)
print(list(reversed(t)), type(iter(t)).__name__, t.__getnewargs__())
samples = [(), (1,), (1, 2), (1, (2,)), (2,)]
print([x == y for x in samples for y in samples], (1, 2) < (1, 3), (1,) < (1, 0), (2,) >= (1, 5))
u = t
u += (9,)
print(t, u)
print(hash((1, 2)) == hash((1.0, 2)), hash((1, 2)) == hash((2, 1)), {(1, (2, 3)): 4}[1, (2, 3)])
show(lambda: t[4])
show(lambda: t[None])
show(lambda: t.index(7))
show(lambda: hash((1, [])))
fails(lambda: t + [1])
fails(lambda: t.__setitem__(0, 1))
fails(lambda: tuple(1))
fails(lambda: tuple([], []))
