# Subclasses of list.
class Stack(list):
    def __init__(self, name, items=()):
        super().__init__(items)
        self.name = name


class Lazy(list):
    def __init__(self):
        pass

    def __iter__(self):
        return iter("own")


s = Stack("s", [1, 2])
s.append(3)
s += [4]
print(s, s.name, type(s).__name__, s == [1, 2, 3, 4], [0] + s, list(reversed(s)))
print([type(x).__name__ for x in (s[:], s + s, s * 1, s.copy())])
lazy = Lazy()
print(lazy, len(lazy), list(lazy), tuple(lazy), sorted(lazy), max(lazy), [*lazy], [1] + lazy)
s[:2] = lazy
s.extend(lazy)
print(s)
