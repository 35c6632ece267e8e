# Sizes that cannot be had, and lists that shrink.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


import sys  # noqa: E402

a = [1, 2, 3, 4]
fails(lambda: a * sys.maxsize)
fails(lambda: a.__imul__(sys.maxsize // 2 + 1))
fails(lambda: (1, 2) * sys.maxsize)
fails(lambda: list(range(sys.maxsize // 2)))
print(a)

a = [[i] for i in range(200)]
while len(a) > 3:
    a.pop(len(a) // 2)
a += range(40)
del a[5:]
a.append("end")
print(a)
