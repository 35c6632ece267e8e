import math


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


def having(**methods):
    return type("Thing", (), {f"__{name}__": method for name, method in methods.items()})()


def giving(name, result):
    return having(**{name: lambda self, *args: result})


for name, function, results in (
        ("len", len, (2, True, -1, "2", 2**70)),
        ("len", bool, (0, 3, -1)),
        ("bool", bool, (False, True, 1)),
        ("repr", repr, ("r", 1)),
        ("repr", str, ("r",)),
        ("str", "{}".format, ("s", None)),
        ("format", format, ("f", 1)),
        ("bytes", bytes, (b"b", "b")),
        ("int", int, (3, "3")),
        ("float", float, (1.5, 1)),
        ("index", lambda i: ("abc"[i], [0, 1][:i], hex(i), range(i), float(i), "x" * i), (2, 2.0)),
        ("round", round, ("r",)),
        ("floor", math.floor, (1,)),
        ("ceil", math.ceil, (2,)),
        ("trunc", math.trunc, (3,)),
        ("iter", list, (iter("ab"), [1])),
        ("reversed", reversed, ("backwards",)),
        ("contains", lambda box: (1 in box, 1 not in box), ("yes", [])),
        ("next", next, (1,))):
    print(name)
    for result in results:
        attempt(function, giving(name, result))

echo = having(getitem=lambda self, key: key, setitem=lambda self, *args: print("set", args),
              delitem=lambda self, key: print("del", key),
              call=lambda self, *args, **keywords: (args, keywords),
              format=lambda self, spec: spec)
print(echo[1], echo[1:2], echo[::3, ...], echo[()], echo(1, b=2), callable(echo), f"{echo:>{3}x}")
echo[1] += 2
del echo[:]

old = having(getitem=lambda self, index: "abc"[index], len=lambda self: 3)
x, *rest = old
print(list(old), "b" in old, "z" in old, list(reversed(old)), x, rest)
attempt(iter, having(getitem=lambda self, index: 1, iter=None))
attempt(lambda: 1 in having(iter=lambda self: iter([1]), contains=None))
for action in (len, iter, next, reversed, int, float, abs, lambda x: x[0], lambda x: 1 in x):
    attempt(action, having())


class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


print([n for n in Countdown(3)], sum(Countdown(4)), next(Countdown(0), "end"), *Countdown(2))
