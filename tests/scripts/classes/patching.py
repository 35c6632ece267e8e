def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Base:
    value = 1

    def method(self):
        return "base"


class Middle(Base):
    pass


class Leaf(Middle):
    def parent(self):
        return super().method()


leaf = Leaf()


def look():
    print([(leaf.method(), leaf.parent(), leaf.value, Leaf.value) for _ in range(3)][-1])


look()
Base.method, Base.value = lambda self: "patched", 2
look()
Middle.method, Middle.value = lambda self: "middle", 3
look()
leaf.method, leaf.value = lambda: "own", 4
look()
Middle.value = property(lambda self: "property")
print(leaf.value)
del Middle.method, Middle.value, leaf.method, leaf.value
look()

for name, method, use in (("__len__", lambda self: 2, len),
                          ("__add__", lambda self, other: "sum", lambda x: x + 1),
                          ("__call__", lambda self: "called", lambda x: x()),
                          ("__getitem__", lambda self, key: key, lambda x: x[0]),
                          ("__bool__", lambda self: False, bool),
                          ("__eq__", lambda self, other: True, lambda x: x == 1),
                          ("__getattr__", lambda self, name: name, lambda x: x.absent),
                          ("__getattribute__", lambda self, name: name, lambda x: x.value),
                          ("__setattr__", lambda *args: print("set"), lambda x: setattr(x, "a", 1)),
                          ("__init__", lambda self: print("init"), lambda x: vars(Leaf()))):
    attempt(use, leaf)
    setattr(Base, name, method)
    attempt(use, leaf)
    delattr(Base, name)
    attempt(use, leaf)


class Other:
    value = "other"


leaf.__class__ = Other
print(type(leaf), leaf.value, leaf.a, hasattr(leaf, "method"))
attempt(setattr, leaf, "__class__", int)
attempt(setattr, leaf, "__class__", 1)
Other.__name__ = Other.__qualname__ = "Renamed"
Other.__doc__ = "Later."
print(Other, Other.__name__, Other.__doc__)


def scale(x, by=2, *, plus=0):
    return x * by + plus


def use():
    return scale(len("abc"))


print(use(), scale.__defaults__, scale.__kwdefaults__)
scale.__defaults__ = (10,)
print(use())
scale.__kwdefaults__ = {"plus": 1}
scale.calls, scale.__name__, scale.__doc__ = 1, "renamed", "Scales."
print(use(), scale.calls, vars(scale), scale.__name__, scale.__doc__)
globals()["len"] = lambda text: 100
print(use())
del globals()["len"]
print(use())
scale.__defaults__ = None
attempt(use)

for number in range(30):
    fresh = type("Fresh", (), {"value": number})()
    assert fresh.value == number
