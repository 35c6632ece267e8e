# Subclasses of dict, and mappings that are no dict.
class Counter(dict):
    def __missing__(self, key):
        return 0


class Loud(dict):
    def __setitem__(self, key, value):
        print("set", key)
        super().__setitem__(key, value)


class Mapping:
    def keys(self):
        return iter("ab")

    def __getitem__(self, key):
        return key * 2


class Disguised(dict):
    def __getitem__(self, key):
        return "disguised"


class Reordered(Disguised):
    def __iter__(self):
        return iter("a")

    def keys(self):
        return list(self)


c = Counter(a=1)
c["b"] += 2
c.note = "attribute"
print(c, c["z"], c.get("z"), "z" in c, c.note, type(c.copy()), type(c | c), c == {"a": 1, "b": 2})
print(type(Loud.fromkeys("xy")).__name__, Loud(a=1))
print(dict(Mapping()), {**Mapping()}, dict(c))
print(dict(Disguised(a=1)), Disguised(a=1).copy(), {**Disguised(a=1)}, dict(Reordered(a=1, b=2)))
