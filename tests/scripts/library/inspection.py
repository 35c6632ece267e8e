import inspect
import types


def plain(a, b: int = 2, /, c=3, *rest, d, e: str = "e", **more) -> list:
    """First.

    Second."""


async def later():
    yield


@types.coroutine
def step():
    return (yield 1)


async def wait():
    return await step()


class Thing:
    def __init__(self, size=1):
        pass

    def method(self, x):
        yield


signature = inspect.signature(plain)
print(signature, [each.kind.name for each in signature.parameters.values()])
bound = signature.bind(1, d=4, z=5)
bound.apply_defaults()
print(bound.args, bound.kwargs, inspect.signature(Thing), inspect.signature(Thing().method))
try:
    signature.bind()
except TypeError as error:
    print(error)
tests = [getattr(inspect, "is" + name) for name in """class function method builtin module generator
    generatorfunction coroutinefunction asyncgenfunction awaitable routine""".split()]
for value in Thing, plain, Thing().method, len, inspect, Thing().method(1), later, wait, step():
    print("".join("X" if test(value) else "." for test in tests))
waiting = wait()
print(repr(inspect.getdoc(plain)), waiting.send(None), inspect.getcoroutinestate(waiting))
