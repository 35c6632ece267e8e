def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Root:
    def __init__(self, **rest):
        self.trail = ["Root", rest]

    def who(self):
        return "Root"


class Left(Root):
    def __init__(self, left, **rest):
        super().__init__(**rest)
        self.trail.append(left)


class Right(Root):
    def __init__(self, right, **rest):
        super().__init__(**rest)
        self.trail.append(right)

    def who(self):
        return "Right"


class Both(Left, Right):
    pass


def order(cls):
    return [each.__name__ for each in cls.__mro__]


both = Both(left=1, right=2, extra=3)
print(both.trail, both.who(), order(Both), Both.mro() == list(Both.__mro__), Both.__base__)
print(isinstance(both, Right), isinstance(both, (int, (str, Left))), isinstance(Both, Root))
print(issubclass(Both, Root), issubclass(Root, Both), issubclass(Both, (int, object)))
print(Root.__subclasses__(), object.__bases__, order(bool), order(type))
attempt(isinstance, both, 1)
attempt(issubclass, both, Root)

a, b, c, d, e = (type(name, (), {}) for name in "ABCDE")
k1, k2, k3 = type("K1", (a, b, c), {}), type("K2", (d, b, e), {}), type("K3", (d, a), {})
print(order(type("Z", (k1, k2, k3), {})))

for bases in ((Root, Left), (Left, Left), (int, str), (list, dict), (bool,), (type(None),), (1,),
              (range,), (Exception, dict), (Left, int), (KeyError, AttributeError)):
    attempt(type, "New", bases, {})


class Plugin:
    known = []

    def __init_subclass__(cls, /, tag="none", **rest):
        super().__init_subclass__(**rest)
        cls.known.append((cls.__name__, tag))


class First(Plugin, tag="one"):
    pass


class Second(First):
    def __class_getitem__(cls, item):
        return cls.__name__, item


print(Plugin.known, Second[int, 2])
attempt(lambda: type("Third", (Plugin,), {}, unknown=1))
attempt(lambda: Root[int])


class Alias:
    def __mro_entries__(self, bases):
        return (Right,)


class Through(Alias()):
    pass


print(order(Through), type(Through.__orig_bases__[0]).__name__)
