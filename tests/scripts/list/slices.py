# Reading, assigning and deleting slices.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


bounds = (None, -10**30, -2, 1, 4, 9)
for step in (None, 2, -1, -3, 10**30, -10**30):
    for start in bounds:
        row = []
        for stop in bounds:
            a = list(range(6))
            taken = a[start:stop:step]
            a[start:stop:step] = [9] * len(taken)
            b = list(range(6))
            del b[start:stop:step]
            row.append((taken, a, b))
        print(row)

a = [0, 1, 2, 3]
a[1:3] = "abc"
a[4:1] = iter([7])
a[:0] = (8, 9)
print(a)
a[2:5] = a
print(a)
a[::-1] = a
print(a)
a[:] = []
a[5:] = []
print(a)
show(lambda: [1, 2, 3].__setitem__(slice(None, None, 2), [1]))
show(lambda: [1].__setitem__(slice(None), 1))
show(lambda: [1][::0])
show(lambda: [1][1.0:])
