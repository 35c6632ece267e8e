# What a program has dropped is found on request, though stale registers once held it.
import gc

# CPython has found it already.
collect_soon = getattr(gc, "_collect_soon", lambda: None)
gone = []


class Noted:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        gone.append(self.name)


def settle(name):
    collect_soon()
    while name not in gone:
        pass
    print(name)


def in_a_callee():
    return len([1, 2, 3, [4, 5, Noted("in a callee")]])


in_a_callee()
settle("in a callee")

len([1, 2, 3, 4, 5, Noted("in a temporary")])
settle(name="in a temporary")


class Pause:
    def __await__(self):
        yield


async def waits():
    len([1, 2, 3, 4, 5, Noted("in a waiting coroutine")])
    await Pause()


waiting = waits()
waiting.send(None)
settle("in a waiting coroutine")
