# iter() and reversed() on sequences and callables.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


class Squares:
    def __init__(self, error=IndexError):
        self.error = error

    def __len__(self):
        return 3

    def __getitem__(self, index):
        if index >= 3:
            raise self.error("past the end")
        return index * index


class Backwards:
    def __reversed__(self):
        return iter("own")


class Refuses(Squares):
    __reversed__ = None


print(list(Squares()), list(Squares(StopIteration)), 4 in Squares(), list(reversed(Squares())))
show(lambda: list(Squares(KeyError)))
print(list(reversed("abc")), list(reversed(b"ab")), list(reversed(Backwards())), list(reversed([])))
for walker in (iter(Squares()), reversed(Squares())):
    print(type(walker).__name__, next(walker), walker.__length_hint__(), list(walker), list(walker))
show(lambda: reversed({1}))
fails(lambda: reversed(Refuses()))
fails(lambda: reversed(iter([])))

stack = [5, 0, 3, 2]
walker = iter(stack.pop, 0.0)
print(list(walker), list(walker), stack, list(iter(iter("ab").__next__, None)))
show(lambda: list(iter(stack.pop, None)))
show(lambda: iter(1, 2))
show(lambda: iter(1))
