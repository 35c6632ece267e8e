"""Coroutines and asynchronous generators, driven by hand."""


class Pause:
    def __await__(self):
        return (yield "paused")


def drive(awaitable):
    steps = awaitable.__await__()
    try:
        while True:
            print(" ", steps.send(None))
    except StopIteration as stop:
        return stop.value
    except Exception as error:
        return repr(error)


async def echo():
    try:
        received = yield "first"
        while True:
            await Pause()
            try:
                received = yield received
            except KeyError:
                received = "caught"
    finally:
        await Pause()


generator = echo()
print(drive(generator.asend(5)))
generator = echo()
print(drive(anext(generator)), drive(generator.asend(5)), drive(generator.athrow(KeyError)))
print(drive(generator.aclose()), drive(anext(generator)), drive(anext(generator, "default")))


class Resource:
    async def __aenter__(self):
        await Pause()
        return "entered"

    async def __aexit__(self, kind, error, traceback):
        return kind is KeyError


async def count(limit):
    for n in range(limit):
        yield n


async def main():
    async with Resource() as resource:
        raise KeyError
    async for n in aiter(count(2)):
        print(resource, n)
    else:
        return {n: [m async for m in count(n)] async for n in count(3)}


async def leaks():
    raise StopAsyncIteration
    yield


print(drive(main()), drive(anext(leaks())))
