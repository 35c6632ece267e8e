# A built-in whose constructor takes no keywords leaves them to a subclass's __init__.
def attempt(cls, *args, **keywords):
    try:
        made = cls(*args, **keywords)
        print(cls.__base__(made), vars(made))
    except TypeError:
        print("TypeError")


def initialize(self, value, *, name):
    self.name = name


for base, value in (tuple, [1]), (float, 2.5), (frozenset, [3]), (int, 4), (str, "five"):
    attempt(type("Named", (base,), {"__init__": initialize}), value, name="n")
    attempt(type("Plain", (base,), {}), value, name="n")
