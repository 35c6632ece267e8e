# frozenset, and subclasses of both kinds of set.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


class Bag(set):
    pass


class Fixed(frozenset):
    def __new__(cls, items, note):
        return super().__new__(cls, items)

    def __init__(self, items, note):
        self.note = note


f = frozenset([1, 2])
print(f, frozenset(), frozenset(f) is f, f.copy() is f, f == {1, 2}, f | {3}, {3} | f, f - f)
print(hash(f) == hash(frozenset([2.0, 1])), hash(f) == hash(frozenset([3])), {f: "found"}[f & f])
g = f
g |= {3}
print(f, g)
nest = {f, frozenset()}
print({1, 2} in nest, Bag([1, 2]) in nest, {1} in nest)
nest.remove({1, 2})
nest.discard(set())
fixed = Fixed([1], "note")
print(nest, Bag(), Bag([1]), fixed, fixed.note, fixed | f, Bag([1]) & f, fixed.copy(), {fixed})
fails(lambda: f.add(1))
fails(lambda: set.add(f, 1))
fails(lambda: set.__init__(f, [9]))
fails(lambda: hash(Bag()))
print(f)
