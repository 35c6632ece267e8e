"""Calls every method of each container with arguments that empty it or grow it when they are used.

What comes of that is not specified, but the container must stay whole. ASan judges the rest.
"""
# Not on a board: it takes minutes there.
import array
import bisect
import collections
import heapq
import io
import json
import struct

target = meddle = None
strikes = 0


def strike(result):
    global strikes
    strikes += 1
    if strikes < 4:
        try:
            meddle(target)
        except (BufferError, RuntimeError):
            pass
    return result


class Meddler:
    def __index__(self):
        return strike(2)

    def __hash__(self):
        return strike(1)

    def __eq__(self, other):
        return strike(strikes % 3 == 0)

    __lt__ = __gt__ = __eq__

    def __bool__(self):
        return strike(True)

    def __repr__(self):
        return strike("meddler")

    def __call__(self, *args):
        return strike(strikes)

    def __iter__(self):
        return (strike(item) for item in (1, 2, self))

    def keys(self):
        return strike([1, self])

    def __getitem__(self, key):
        return strike(1)


def three():
    return [Meddler(), Meddler(), Meddler()]


def add_keys(mapping):
    mapping.update(dict.fromkeys(range(10, 22)))


def add_items(sequence):
    sequence.extend(bytes(40))


def drop_items(sequence):
    del sequence[:]


KINDS = [
    (lambda: three() + [1], list.clear, add_items),
    (lambda: dict(zip(three(), three())), dict.clear, add_keys),
    (lambda: set(three()), set.clear, lambda items: items.update(range(12))),
    (lambda: bytearray(b"ab cd" * 8), bytearray.clear, add_items),
    (lambda: collections.deque(three()), collections.deque.clear, add_items),
    (lambda: collections.OrderedDict(zip(three(), three())), lambda d: d.clear(), add_keys),
    (lambda: array.array("i", range(20)), drop_items, add_items),
    (lambda: memoryview(bytearray(40)), lambda view: (view.release(), bytes(40))),
    (lambda: io.BytesIO(bytes(40)), lambda file: file.truncate(0), io.BytesIO.close),
]
FUNCTIONS = [
    heapq.heappush, heapq.heappushpop, bisect.insort, lambda x, m: heapq.heapify(x),
    lambda x, m: sorted(x, key=m), lambda x, m: x.sort(key=m), lambda x, m: max(x, key=m),
    lambda x, m: json.dumps(x, default=m, skipkeys=True), lambda x,
    m: struct.pack_into("2i", x, m, m, m),
    lambda x, m: struct.unpack_from("i", x, m), lambda x, m: "%r %r %r" % (*x,), lambda x,
    m: [*zip(x, m)],
]
LEFT_ALONE = set(dir(object)) - {"__eq__", "__lt__", "__repr__", "__init__"} | {"__class_getitem__"}


def attempt(make, function, *args):
    global target, strikes
    strikes = 4
    target = make()
    args = [make() if arg is make else arg for arg in args]
    strikes = 0
    try:
        function(target, *args)
    except Exception as error:
        assert not isinstance(error, SystemError), error
    was_struck, strikes = strikes != 0, 4
    if not isinstance(target, (memoryview, io.BytesIO)):
        assert len(list(target)) == len(target), (target, function)
    return was_struck


m = Meddler()
for make, *meddlings in KINDS:
    kind = type(make())
    methods = [getattr(kind, name) for name in dir(kind) if name not in LEFT_ALONE]
    for meddle in meddlings:
        struck = sum(attempt(make, function, m) for function in FUNCTIONS)
        for method in filter(callable, methods):
            for args in (), (m,), (make,), (m, m), (slice(m, 9, m), m), (b"a", m):
                struck += attempt(make, method, *args)
        print(kind.__name__, struck > 3)


class Base:
    pass


class Key(str):
    def __hash__(self):
        return hash(str(self))

    def __eq__(self, other):
        return strike(False)


class Rebinder:
    def __get__(self, instance, owner):
        del owner.attribute
        owner.__bases__ = (type("Other", (), {}),)
        instance.__dict__ = {}
        return repr(self)[:1]

    def __set_name__(self, owner, name):
        for number in range(20):
            setattr(owner, f"added{number}", number)


class Changing(Base):
    attribute = Rebinder()


changing = Changing()
vars(changing)[Key("attribute")] = 1
target, meddle, strikes = vars(changing), dict.clear, 0
print(changing.attribute, Changing.added19, isinstance(changing, Base))
