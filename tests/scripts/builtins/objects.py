def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Sink:
    def write(self, text):
        print(repr(text), end=" ")

    def flush(self):
        print("flushed")


print(1, "a", None, sep="-", end="!\n")
print(1, 2, sep=None, end=None, file=None)
print(1, 2, file=Sink(), flush=True)
attempt(print, 1, sep=1)
attempt(print, 1, file=1)
attempt(print, 1, colour=1)

print(None, ..., NotImplemented, type(None), type(...), type(None)(), bool(...), __debug__)
thing = object()
print(id(thing) == id(thing), id(thing) != id(Sink), hash(thing) == hash(thing), {thing: 1}[thing])
print(type(1), type(type), type(object), isinstance(type, object), isinstance(object, type))
print(isinstance(True, int), isinstance(1, int | str), issubclass(bool, int | None), (1).__class__)
print(getattr(1, "real"), getattr(1, "absent", None), hasattr("", "join"), int.__module__)
print(hash(1) == hash(1.0) == hash(True), hash("ab") == hash("a" + chr(98)), None.__eq__(None))
for action, args in ((getattr, (1, 2)), (hasattr, (1, 2)), (setattr, (1, "real", 2)),
                     (delattr, (1, "real")), (hash, ([],)), (len, (1,)), (iter, (1,)),
                     (next, ([],)), (next, (iter(()),)), (format, (thing, "5")),
                     (setattr, (None, "a", 1)), (delattr, (list, "append"))):
    attempt(action, *args)

items = [1, 2, 3, 4]
print(list(iter(items.pop, 2)), next(iter(()), "default"), items.__len__(), (2).__pow__(3))
print((1).__add__(1.5), (1.5).__radd__(1), "a".__lt__(1), [1].__contains__(1), {}.__hash__)
print(min(3, 1, 2), max([], default=0), max("ab", "c", key=len), sum([[1]], []), any([]), all([]))
