def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Point:
    """A place."""
    count = 0

    def __init__(self, x, y=0):
        self.x, self.y = x, y
        Point.count += 1

    def moved(self, by):
        return type(self)(self.x + by, self.y)

    class Inner:
        def method(self):
            pass


p = Point(1, y=2)
print(p.moved(3).x, Point.moved(p, 1).x, Point.count, p.count, p.__class__ is Point)
print(Point, Point.__name__, Point.__doc__, Point.__module__, Point.__bases__, Point.Inner.__doc__)
print(Point.Inner, Point.Inner.__qualname__, Point.Inner.method.__qualname__)
print(repr(p).startswith("<__main__.Point object at 0x"), str(p) == repr(p), p == p, p != Point(1))
p.count = "mine"
print(p.count, Point.count)
del p.count
print(p.count)
attempt(delattr, p, "count")
attempt(lambda: p.absent)
attempt(lambda: Point.absent)
attempt(Point)
attempt(Point, 1, 2, 3)
attempt(Point.Inner, 1)
attempt(p)
attempt(setattr, object(), "x", 1)
attempt(setattr, int, "x", 1)
attempt(setattr, p, 1, 1)

method = p.moved
print(method.__self__ is p, method.__func__ is Point.moved, method.__name__, method == p.moved)
print(method == Point(1).moved, hash(method) == hash(p.moved), type(method).__name__)


class Returns:
    def __init__(self):
        return 1


attempt(Returns)
size = "global"


def make(size):
    class Local:
        first = size
        items = [size for _ in range(2)]
        for index in range(2):
            pass
        del index

        def get(self):
            return size
    return Local


local = make(3)
print(local.first, local.items, local().get(), hasattr(local, "index"), local, local is make(3))


class Private:
    __secret = 1

    def __hidden(self, __argument=2):
        self.__field = __argument
        return self.__secret + self.__field

    def reveal(self):
        return self.__hidden(), vars(self)


print(Private().reveal(), Private._Private__secret, hasattr(Private, "__secret"))
