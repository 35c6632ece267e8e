# Every method of list, and its errors.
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


a = [3, 1, 2]
a.append(4)
a.extend((5, 6))
a.extend(x * x for x in range(3))
a.extend("ab")
print(a, len(a), a.count(1), a.index(4), a.index(4, 4), a.index(1, -5, -1))
for index in (0, 2, -1, -100, 100):
    a.insert(index, str(index))
print(a)
print(a.pop(), a.pop(0), a.pop(-2), a)
a.remove(1)
a.reverse()
b = a.copy()
a.clear()
print(a, b, list(), list("xyz"), list(range(3)), list({1: 2}), list(b) is b)
b.__init__((1, 2))
b.extend(b)
print(b, bool(a), bool(b), 2 in b, 2.0 in b, 3 not in b)
show(lambda: [].pop())
show(lambda: [1].pop(1))
show(lambda: [1].pop(-2))
show(lambda: [1].remove(2))
show(lambda: [1].index("x"))
show(lambda: [1, 2].index(2, -10**30, 10**30))
show(lambda: [1, 2].index(2, 0, 1))
show(lambda: [1][1])
show(lambda: [1][str(0)])
show(lambda: [1].__setitem__(1, 0))
show(lambda: [1].__delitem__(-2))
show(lambda: list(5))
fails(lambda: [1][10**30])
fails(lambda: [1].pop(10**30))
fails(lambda: [1].insert(1.0, 0))
fails(lambda: [1].index(1, None))
fails(lambda: list(iterable=[]))
fails(lambda: list.append((), 1))
fails(lambda: hash([]))
