# `__kwdefaults__` is the dict that calls read.
def f(a=1, *, b=2, c):
    return a, b, c


def attempt(**keywords):
    try:
        print(f(**keywords), f.__kwdefaults__)
    except TypeError as error:
        print(error)


print(f.__kwdefaults__ is f.__kwdefaults__)
f.__kwdefaults__["b"] = 7
attempt(c=0)
f.__kwdefaults__["c"] = 8
attempt()
f.__defaults__ = (5,)
attempt(b=6)
del f.__kwdefaults__["b"]
attempt()
f.__kwdefaults__ = mine = {"b": 1}
mine["c"] = 2
attempt()
f.__kwdefaults__ = None
attempt()
attempt(b=1, c=2)
