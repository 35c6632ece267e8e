import sys


def overflows(action, *args):
    try:
        action(*args)
    except RecursionError:
        return True
    return False


def depth(n):
    return n and depth(n - 1) + 1


def generate():
    yield from generate()


def through_c(_=None):
    return list(map(through_c, [0]))


class Mirror:
    def __repr__(self):
        return repr(self)

    def __add__(self, other):
        return self + other

    def __call__(self):
        return self()

    @property
    def value(self):
        return self.value


class Nest:
    def __init__(self):
        Nest()


sys.setrecursionlimit(100)
print(depth(80), overflows(depth, 120), depth(80))
mirror = Mirror()
print(overflows(list, generate()), overflows(through_c), overflows(repr, mirror), overflows(Nest))
print(overflows(lambda: mirror + 1), overflows(mirror), overflows(lambda: mirror.value))

a, b = [], []
a.append(a)
b.append(b)
print(a, overflows(lambda: a == b))
Mirror.__call__ = mirror
print(overflows(mirror))

unwound = 0


def tidy():
    global unwound
    try:
        tidy()
    finally:
        unwound += 1


print(overflows(tidy), 90 < unwound <= 100)
sys.setrecursionlimit(3000)
print(depth(2500))
