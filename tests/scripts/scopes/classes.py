# flake8: noqa
class _Private:
    __a = 1
    __b__ = 2

    def __method(self, __c, *, __d=4):
        self.__e = __c
        return __d, dict(__f=5)

    def run(self):
        global __g
        __g = 6
        return self.__method(3), self.__e

    class __Inner:
        __h = 7


class ___:
    __i = 8


private = _Private()
print(private.run(), vars(private), _Private__g, ___.__i)
print([name for name in vars(_Private) if "Private" in name], _Private._Private__Inner._Inner__h)
print(_Private._Private__method.__name__, _Private._Private__method.__code__.co_varnames)


class Base:
    def name(self):
        return "base"


class Derived(Base):
    def name(self):
        return super().name() + " derived"

    def captures_self(self):
        return (lambda: self)() is self, super().name()

    def nested(self):
        def inner(this):
            return super().name(), __class__.__name__
        return inner(self)

    def shadowed(self):
        __class__ = "local"
        return __class__


derived = Derived()
print(derived.name(), derived.captures_self(), derived.nested(), derived.shadowed())
x = "global"


def fallback():
    x = "function"

    class C:
        before = x
        x = "class"
        after = x
        del x
        for i in range(2):
            last = i
    return C.before, C.after, C.last, hasattr(C, "x")


print(fallback())
