def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Traced:
    def __init__(self, name):
        self.name = name


def declining(operator):
    def method(self, other):
        print(self.name, operator, end="; ")
        return NotImplemented
    return method


for name in ("lt", "le", "eq", "ne", "gt", "ge"):
    setattr(Traced, f"__{name}__", declining(name))


class Derived(Traced):
    pass


a = Traced("a")
for b in (Traced("b"), Derived("d"), a, 1):
    for test in (lambda: a < b, lambda: a >= b, lambda: a == b, lambda: b != a):
        attempt(test)


class Version:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return self.number == other.number if isinstance(other, Version) else NotImplemented

    def __lt__(self, other):
        return self.number < other.number

    def __repr__(self):
        return "v%d" % self.number


class Hashed(Version):
    def __hash__(self):
        return self.number


one, two = Version(1), Version(2)
print(one != two, one != Version(1), two > one, one == 1, sorted([two, one]), max(one, two))
print(Version(2) in [one, two], [one, two] < [one, Version(3)], Version.__hash__)
attempt(lambda: one <= two)
attempt(hash, one)
print({Hashed(1): "x"}[Hashed(1)], len({Hashed(1), Hashed(1)}), hash(Hashed(5)), hash(Hashed(-1)))
print(type(hash(Hashed(10**30))), object.__eq__(one, two), object.__ne__(one, two))
attempt(hash, Hashed("text"))


class Vague:
    def __lt__(self, other):
        return []

    def __eq__(self, other):
        return "yes"


print(Vague() < 1, Vague() == 1, Vague() != 1, Vague() < 1 < 0, 1 if Vague() < 1 else 0)
