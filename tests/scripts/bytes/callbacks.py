"""A callback that resizes a bytearray does not lead its caller astray."""


def kind(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Clearing:
    def __init__(self, number):
        self.number = number

    def __index__(self):
        data.clear()
        return self.number


def clearing_items():
    yield 1
    data.clear()
    yield 2


for action in (lambda: data[Clearing(150)], lambda: data[Clearing(1):150],
               lambda: data.__setitem__(150, Clearing(1)), lambda: data.append(Clearing(1)),
               lambda: data.insert(150, Clearing(1)), lambda: data.pop(Clearing(150)),
               lambda: data.remove(Clearing(0)), lambda: data.extend(clearing_items()),
               lambda: data.__delitem__(slice(Clearing(1), 150)), lambda: data * Clearing(2),
               lambda: data.__imul__(Clearing(2))):
    data = bytearray(200)
    kind(action)
    print(data)

data = bytearray(b"abcd")
iterator = iter(data)
print(next(iterator), next(iterator))
del data[1:]
print(list(iterator))
data += b"more"
print(list(iterator))
