class Pause:
    def __init__(self, value):
        self.value = value

    def __await__(self):
        yield self.value
        return self.value


def run(coroutine):
    pauses = []
    try:
        while True:
            pauses.append(coroutine.send(None))
    except StopIteration as stop:
        print(stop.value, pauses)


async def double(x):
    return 2 * await Pause(x)


class count:
    def __init__(self, limit):
        self.items = iter(range(limit))

    def __aiter__(self):
        return self

    async def __anext__(self):
        for item in self.items:
            return await Pause(item)
        raise StopAsyncIteration


class Manager:
    async def __aenter__(self):
        return await Pause("enter")

    async def __aexit__(self, kind, error, traceback):
        await Pause(("exit", kind and kind.__name__))
        return kind is KeyError


async def expressions():
    return await double(1) + await double(await double(2)), -await Pause(3) ** 2


async def loops():
    seen = []
    async for i in count(3):
        if i == 1:
            continue
        seen.append(i)
    else:
        seen.append("else")
    async for i in count(3):
        break
    try:
        async for i in count(1):
            raise StopAsyncIteration
    except StopAsyncIteration:
        seen.append("escaped")
    return seen


async def managers():
    async with Manager() as a, Manager():
        raise KeyError
    async with Manager():
        return a


async def comprehensions():
    return ([i async for i in count(2)], {i: j for i in "a" async for j in count(1)},
            [await double(i) for i in (1, 2)], [[j async for j in count(i)] for i in (1, 2)])


for function in expressions, loops, managers, comprehensions:
    run(function())
