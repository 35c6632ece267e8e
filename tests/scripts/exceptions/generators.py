import sys


def attempt(action, *args):
    try:
        print(repr(action(*args)))
    except BaseException as error:
        print(type(error).__name__, getattr(error, "value", ""), repr(error.__cause__))


def echo():
    received = None
    try:
        while received != "stop":
            try:
                received = yield received
            except KeyError as error:
                received = "handled %r" % error
        return "result"
    finally:
        print("tidied")


def delegate(source):
    result = yield from source
    yield "got", result


for make in (echo, lambda: delegate(delegate(echo()))):
    g = make()
    attempt(g.send, "early")
    print(next(g), g.send(1), g.throw(KeyError), g.throw(KeyError("k")), g.throw(KeyError, "v"))
    attempt(g.send, "stop")
    attempt(g.close)
    attempt(next, g)
    attempt(g.throw, IndexError)
    for finish in (lambda g: g.close(), lambda g: g.throw(IndexError)):
        attempt(finish, make())
        g = make()
        next(g)
        attempt(finish, g)
        attempt(next, g)


def stubborn():
    try:
        yield
    except GeneratorExit:
        yield


def leaks():
    yield next(iter(()))


def reenters():
    yield next(g)


g = stubborn()
next(g)
attempt(g.close)
attempt(list, leaks())
g = reenters()
attempt(next, g)
g = delegate([1, 2])
next(g)
attempt(g.send, "a list cannot take this")


class Source:
    def __iter__(self):
        return self

    def __next__(self):
        return "next"

    def send(self, value):
        raise StopIteration(value)

    def throw(self, *error):
        return "thrown"

    def close(self):
        print("closed")


g = delegate(Source())
print(next(g), g.throw(KeyError), g.send((1, 2)))
g = delegate(Source())
next(g)
g.close()


def handling():
    try:
        raise KeyError("inside")
    except KeyError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


g = handling()
print(repr(next(g)), sys.exception())
try:
    raise IndexError("outside")
except IndexError:
    print(repr(next(g)), repr(next(g)), repr(sys.exception()))
print(g.__name__, type(g).__name__, iter(g) is g, repr(g).startswith("<generator object handling"))
