# What is thrown into a generator is chained to what that generator is handling, not its caller.
import contextlib
import types


def idle():
    try:
        yield
    except KeyError as error:
        yield error.__context__


def busy():
    try:
        raise ValueError("own")
    except ValueError:
        yield from idle()
        try:
            yield
        except KeyError as error:
            yield error.__context__


@contextlib.contextmanager
def replacing(number):
    try:
        yield
    finally:
        raise KeyError(number)


try:
    raise OSError("caller's")
except OSError:
    first, second = idle(), busy()
    next(first), next(second), next(second)
    print(repr(first.throw(KeyError())), repr(second.throw(KeyError())))

try:
    with contextlib.ExitStack() as stack:
        for number in 4, 3, 2:
            stack.enter_context(replacing(number))
        raise KeyError(1)
except KeyError as error:
    while error:
        print(repr(error))
        error = error.__context__


# types.coroutine() changes the very function that it is given.
def step():
    return (yield "paused")


async def run():
    print(await step())


print(types.coroutine(step) is step, vars(step), run().send(None))
