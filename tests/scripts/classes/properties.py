def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Tank:
    def __init__(self):
        self._level = 0

    @property
    def level(self):
        """How full it is."""
        return self._level

    @level.setter
    def level(self, value):
        if value < 0:
            raise ValueError(value)
        self._level = value

    @level.deleter
    def level(self):
        self._level = None

    fixed = property(lambda self: 42, doc="Constant.")
    blind = property(None, lambda self, value: print("set", value))

    @classmethod
    def kind(cls, *args):
        return cls.__name__, args

    @staticmethod
    def plain(*args):
        return args

    length = len


class Double(Tank):
    @Tank.level.getter
    def level(self):
        return self._level * 2


tank = Tank()
tank.level += 5
tank.__dict__["level"] = "shadow"
print(tank.level, Tank.level.__doc__, Tank.fixed.__doc__, Tank.level.fget(tank), Tank.fixed.fset)
attempt(setattr, tank, "level", -1)
attempt(setattr, tank, "fixed", 1)
attempt(delattr, tank, "fixed")
attempt(getattr, tank, "blind")
tank.blind = 3
del tank.level
print(tank.level, Tank.fixed.__get__(tank), Tank.fixed.__get__(None, Tank) is Tank.fixed)

double = Double()
double.level = 4
print(double.level, double.kind(1), Double.kind(), double.plain(1), Tank.plain(), tank.length("ab"))
raw = Tank.__dict__
print(type(raw["kind"]), type(raw["plain"]), raw["kind"].__func__(int), raw["plain"](7))
print(Double.kind.__self__, raw["kind"].__get__(None, Double)(), Tank.plain.__get__(1)(2))


class Cached(property):
    def __get__(self, instance, owner=None):
        return "wrapped", super().__get__(instance, owner)


class User:
    @Cached
    def value(self):
        return 1


print(User().value)
