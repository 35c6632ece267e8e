"""Keeps COUNT objects of one shape, makes garbage beside them, and prints the longest stall in ms.

Usage: stalls.py SHAPE COUNT. With no arguments it lists the shapes.
"""

import array
import asyncio
import collections
import functools
import gc
import io
import itertools
import re
import struct
import sys
import time
import types
import weakref

COUNT = int(sys.argv[2]) if sys.argv[2:] else 0


class Plain:
    pass


class Finalized:
    def __del__(self):
        pass


class OwnList(list):
    pass


class OwnError(OSError):
    pass


def generator(value):
    try:
        yield value
    finally:
        pass


async def asynchronous_generator(value):
    yield value


def started(iterator):
    next(iterator)
    return iterator


def caught(number):
    try:
        raise OwnError(number, "failed")
    except OwnError as error:
        return error


def chain(make):
    """Each link has something on either side of the next, so a depth-first search runs deep."""
    last = None
    for number in range(COUNT):
        link = make()
        link.before, link.next, link.after = [number], last, [number]
        last = link
    return last


def many(make):
    return lambda: [make(number) for number in range(COUNT)]


# What is kept while plain garbage is made.
KEPT = {
    "instances": many(lambda n: [Plain(), str(n)]),
    "chain": lambda: chain(Plain),
    "dict": lambda: {str(n): [n] for n in range(COUNT)},
    "set": lambda: {str(n) for n in range(COUNT)},
    "deque": lambda: collections.deque([n] for n in range(COUNT)),
    "ordered_dict": lambda: collections.OrderedDict((n, [n]) for n in range(COUNT)),
    "nested_lists": lambda: [[[n] for n in range(100)] for _ in range(COUNT // 100)],
    "long_lists": lambda: [[[n] for n in range(COUNT // 20)] for _ in range(20)],
    "sets": many(lambda n: {n}),
    "deques": many(lambda n: collections.deque([n])),
    "ordered_dicts": many(lambda n: collections.OrderedDict(a=n)),
    "default_dicts": many(lambda n: collections.defaultdict(list)),
    "list_subclasses": many(lambda n: OwnList([n])),
    "bytearrays": many(lambda n: bytearray(8)),
    "arrays": many(lambda n: array.array("i", [n])),
    "memoryviews": many(lambda n: memoryview(b"bytes")),
    "streams": many(lambda n: io.StringIO("text") if n % 2 else io.BytesIO(b"bytes")),
    "structs": many(lambda n: struct.Struct("<i")),
    "matches": many(lambda n: re.match("a", "a")),
    "slices": many(lambda n: slice(n, None)),
    "views": many(lambda n: {n: n}.items()),
    "iterators": many(lambda n: enumerate(zip([n], range(n)))),
    "itertools": many(lambda n: itertools.chain(itertools.count(n))),
    "closures": many(lambda n: lambda: n),
    "partials": many(lambda n: functools.partial(generator, n)),
    "properties": many(lambda n: property(generator)),
    "generators": many(lambda n: started(generator(n))),
    "async_generators": many(asynchronous_generator),
    "exceptions": many(ValueError),
    "tracebacks": many(caught),
    "classes": many(lambda n: type("Made", (), {})()),
    "modules": many(lambda n: types.ModuleType("made")),
    "symbols": many(lambda n: sys.intern("symbol %d" % n)),
    "weak_references": many(lambda n: (target := Plain(), weakref.ref(target))),
    "finalizers": many(lambda n: Finalized()),
}

# What is made and dropped, beside plain instances.
DROPPED = {
    "dying_finalizers": Finalized,
    "dying_generators": lambda: started(generator(0)),
    "dying_weak_references": lambda: weakref.ref(Plain()),
    "dying_memoryviews": lambda: memoryview(b"bytes"),
}


def churn(work=Plain):
    longest, last = 0, time.process_time_ns()
    for _ in range(max(COUNT, 3 * gc.mem_alloc() // 800)):
        work(), [0] * 100
        now = time.process_time_ns()
        longest, last = max(longest, now - last), now
    print(longest / 1e6)


def deep_stack(depth=COUNT):
    held = [depth]
    deep_stack(depth - 1) if depth else churn()
    return held


def tasks():
    async def main():
        event = asyncio.Event()
        waiting = [asyncio.create_task(event.wait()) for _ in range(COUNT)]
        await asyncio.sleep(0)
        gc.collect()
        churn()
        event.set()
        await waiting[-1]

    asyncio.run(main())


def dying_chain():
    """It is found, put in order and finalized while garbage is made."""
    kept = chain(Finalized)
    gc.collect()
    del kept
    churn()


def changing_list():
    kept = KEPT["instances"]()[: COUNT // 10]
    gc.collect()
    churn(lambda: kept.insert(0, kept.pop()))


OTHERS = {run.__name__: run for run in (deep_stack, tasks, dying_chain, changing_list)}


def main(shape):
    if shape in OTHERS:
        sys.setrecursionlimit(COUNT + 100)
        return OTHERS[shape]()
    kept = KEPT.get(shape, KEPT["instances"])()
    gc.collect()
    churn(DROPPED.get(shape, Plain))
    return kept


if sys.argv[1:]:
    main(sys.argv[1])
else:
    print(*KEPT, *DROPPED, *OTHERS)
