# A sort whose callbacks raise, collect, lie or change the list loses no item.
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


import gc  # noqa: E402


class Item:
    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        global calls
        calls += 1
        if calls == when:
            action()
        return lie(calls) if lie else self.number < other.number


def stop():
    raise KeyError("stop")


a = [Item(i * 37 % 100) for i in range(100)]
shuffled = a[:]
for action in (stop, gc.collect, lambda: a.append(1), lambda: print(len(a)), a.sort):
    for when in (1, 450):
        calls, lie = 0, None
        a[:] = shuffled
        show(a.sort)
        print(sorted(item.number for item in a) == list(range(100)))

for lie in (lambda n: True, lambda n: n % 2, lambda n: n % 7 < 3):
    when = 0
    a.sort()
    print(sorted(item.number for item in a) == list(range(100)))

b = [3, 1, 0, 2]
fails(lambda: b.sort(key=lambda x: 1 // x))
print(b)
show(lambda: b.sort(key=lambda x: b.append(x) or x))
print(b)
