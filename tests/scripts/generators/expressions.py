def source(name):
    print("evaluate", name)
    return range(2)


lazy = ((a, b) for a in source("outer") for b in source("inner") if a or b)
print("made", lazy.__name__)
print(list(lazy), list(lazy), sum(x * x for x in range(4)))

try:
    (x for x in 5)
except TypeError as error:
    print(error)


def late(scale):
    scaled = (x * scale for x in [1, 2])
    scale = 10
    return list(scaled)


print(late(1), [list(row) for row in ((x + y for y in "ab") for x in "cd")])


class Countdown:
    """An iterator that is not itself iterable."""
    left = 2

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left


class Iterable:
    def __iter__(self):
        print("__iter__")
        return Countdown()


print(list(x for x in Iterable()))
