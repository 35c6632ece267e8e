# Each object here is old when something new is stored in it, and is then its only holder. The
# stress builds trap on a store that the collector is not told of.
import collections
import gc
import itertools
import sys
import types
import weakref


def fresh(number):
    return [str(number) * 2]


def settle():
    """Allocates, once the stale registers of the last store have been overwritten."""
    return [[[[[[[[0, 0, 0, 0, 0, 0, 0, 0]]]]]]]]


def check(title, holder, store, read):
    settle()
    for number in range(3):
        store(holder, number)
        settle()
    gc.collect()
    print(title, read(holder))


def setter(name, make=fresh):
    return lambda holder, number: setattr(holder, name, make(number))


def advance(iterator, number):
    next(iterator)


def raise_again(error, number):
    try:
        try:
            raise KeyError(fresh(number))
        except KeyError:
            raise error from OSError(fresh(number))
    except ValueError:
        pass


def reinitialize(*makers, **keywords):
    return lambda holder, number: holder.__init__(
        *[make(number) for make in makers], **{key: fresh(number) for key in keywords})


class Failure(OSError):
    def __init__(self, *args):
        super().__init__(*args)


def source():
    return map(fresh, itertools.count())


def keeps():
    held = None
    for number in itertools.count():
        earlier, held = held, fresh(number)
        yield earlier


check("args", ValueError(), setter("args"), repr)
check("raised", ValueError(), raise_again, lambda e: (e.__cause__, e.__context__))
check("context", ValueError(), setter("__context__", KeyError), lambda e: repr(e.__context__))
check("OSError", Failure(), reinitialize(fresh, fresh, fresh), lambda e: (e.args, e.filename))
check("ImportError", ImportError(), reinitialize(fresh, name=1, path=1), lambda e: (e.name, e.path))
check("AttributeError", AttributeError(), reinitialize(name=1, obj=1), lambda e: (e.name, e.obj))
check("SyntaxError", SyntaxError(), reinitialize(fresh, lambda n: [fresh(n), 1, 1, fresh(n)]),
      lambda e: (e.filename, e.text))
check("property", property(), reinitialize(fresh, fresh), lambda p: (p.fget, p.fset))
check("doc", property(), setter("__doc__"), lambda p: p.__doc__)
check("staticmethod", staticmethod(len), reinitialize(fresh), lambda s: s.__func__)
check("class", type("Old", (), {}), setter("__name__", lambda n: "New%d" % n), lambda c: c.__name__)
check("qualified", type("Old", (), {}), setter("__qualname__", lambda n: "New%d" % n),
      lambda c: c.__qualname__)
check("module", types.ModuleType("old"), setter("value"), lambda m: m.value)
check("generator", keeps(), advance, next)
check("renamed", keeps(), setter("__name__", lambda n: "new%d" % n), lambda g: g.__name__)
check("range", iter(range(1 << 80, 1 << 90)), advance, next)
check("enumerate", enumerate(source(), 1 << 80), advance, next)
check("count", itertools.count(1 << 80), advance, next)
check("accumulate", itertools.accumulate(source()), advance, next)
check("chain", itertools.chain.from_iterable(source()), advance, next)
check("pairwise", itertools.pairwise(source()), advance, next)
check("groupby", itertools.groupby(source(), tuple), advance, lambda g: next(g)[0])
check("tee", itertools.tee(source()), lambda pair, n: next(pair[0]), lambda pair: next(pair[1]))


def stir(items, number):
    items.append(fresh(number))
    items[40] = fresh(number)
    items.insert(0, items.pop())
    del items[1]
    items.reverse()


check("list", [fresh(n) for n in range(70)], stir, lambda items: items[::20])
check("deque", collections.deque(map(fresh, range(70))), stir, lambda items: list(items)[::20])


def climb(depth):
    """Frames that have been marked are returned to, and run again."""
    held = fresh(depth)
    for _ in range(2 if depth % 8 == 1 else 1):
        held = held + [len(climb(depth - 1)) if depth else 0]
    return held


print(climb(17))


class Target:
    pass


# What is picked up from a weak list while the collector goes through it stays alive and whole.
references, names = [], []
for number in range(60):
    target = Target()
    target.value = fresh(number)
    references.append(weakref.ref(target))
    names.append(sys.intern("name%d" % (number % 7)))
    names[-1] = names[-1] is sys.intern("name%d" % (number % 7))
    found = [(index, ref()) for index, ref in list(enumerate(references))[-3:]]
    assert all(each is None or each.value == fresh(index) for index, each in found)
    assert found[-1][1] is target
print(all(names))
