# flake8: noqa
def echo(x):
    x = yield x
    x = [x, (yield), (yield x, 1)]
    x += yield
    print(dict(a=(yield), b=x))
    return x


generator = echo(0)
print(next(generator), [generator.send(value) for value in ("a", "b", "c", "d")])
try:
    generator.send("e")
except StopIteration as stop:
    print(stop.value)


def inner():
    try:
        received = yield 1
        yield received
    except KeyError:
        yield "caught"
    finally:
        print("inner ends")
    return "result"


def outer():
    result = yield from inner()
    yield result
    yield from [7, 8]


print(list(outer()))
generator = outer()
print(next(generator), generator.send("sent"), next(generator))
generator = outer()
print(next(generator), generator.throw(KeyError()))
generator.close()


def in_handler():
    try:
        raise KeyError("kept")
    except KeyError:
        yield 1
        raise


def in_finally():
    try:
        return "value"
    finally:
        yield "cleaning"


def unreachable():
    return
    yield


try:
    list(in_handler())
except KeyError as error:
    print(repr(error))
print(list(in_finally()), list(unreachable()), list((lambda: (yield 1))()))
