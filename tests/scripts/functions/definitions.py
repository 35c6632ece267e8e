"""The module's docstring."""


def show(value):
    print("  eval", value)
    return value


def tag(name):
    print("make", name)

    def apply(target):
        print("apply", name)
        return target
    return apply


@tag("outer")
@[tag][0]("inner")
def decorated(a: show(3) = show(1), *b: show(4), c: show(5) = show(2)) -> show(6):
    """Its docstring."""


@tag("class")
class Decorated(show(object), metaclass=show(type)):
    "A class's " "docstring."

    def method(self):
        def inner():
            return lambda: 0
        return inner

    class Nested:
        functions = [lambda: 0 for _ in "a"]


def declares():
    global declared

    def declared():
        pass


declares()
print(__doc__, decorated.__doc__, Decorated.__doc__, Decorated.method.__doc__)
print(decorated.__annotations__, decorated(), Decorated.__module__)
print(Decorated().method()().__qualname__, Decorated.Nested.functions[0].__qualname__)
print(declared.__qualname__, Decorated.Nested.__qualname__)  # noqa: F821


def signature(a, b, /, c, *d, e, **f):
    g = h = 0
    yield g, h


async def coroutine():
    pass


for function in signature, coroutine, decorated, lambda x: x:
    code = function.__code__
    print(code.co_name, code.co_qualname, code.co_firstlineno, code.co_varnames, code.co_flags,
          code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount)


class Base:
    def __init_subclass__(cls, **keywords):
        print(cls.__name__, keywords)


class Spread(*[Base], a=1, **{"b": 2}):
    pass
