# Joining, repeating, comparing and printing lists.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


class Two:
    def __index__(self):
        return 2


class Right:
    def __radd__(self, other):
        return "radd"

    def __rmul__(self, other):
        return "rmul"


print([1] + [2, 3], [] + [], [1, 2] * 3, 2 * [0], [1] * -1, [] * 10**9, [1] * True, [1] * Two())
print([1] + Right(), [1] * Right(), [5, 6, 7][Two()], [5, 6, 7][:Two()])
a = b = [1]
a += (2,)
a *= 3
a += a
print(b, a is b)
a *= 0
print(b)
a += Right()
print(a)

samples = [[], [1], [1, 2], [1, 3], [2], [1.0, 2]]
for x in samples:
    print([(x < y, x <= y, x == y, x != y, x > y, x >= y) for y in samples])
nan = float("nan")
print([nan] == [nan], nan in [nan], [1] == (1,), [1] != (1,))

loop = [1]
loop.append(loop)
loop.append((loop,))
print(loop, loop == loop)
fails(lambda: [1] + (1,))
fails(lambda: [1] * 1.0)
fails(lambda: [1] * [1])
fails(lambda: [1] * 10**30)
fails(lambda: [1] < (1,))
fails(lambda: [1] < ["a"])
