def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Bag:
    shared = 0

    def __init__(self):
        self.a, self.b = 1, 2

    def method(self):
        return "class"


first, second = Bag(), Bag()
view = first.__dict__
first.c = 3
view["d"] = 4
second.d, second.c = 5, 6
print(view, first.d, vars(second), view is first.__dict__, type(view), vars(Bag()))
del first.a
first.a = 7
print(view, view.pop("b"), hasattr(first, "b"), second.b)
view.update(shared=9, method=lambda: "instance")
print(first.shared, first.method(), second.shared, second.method())
view[1] = "not a name"
view.clear()
print(first.shared, first.method(), hasattr(first, "c"))

state = {"x": 1}
first.__dict__ = second.__dict__ = state
first.y = 2
print(second.y, state, hasattr(second, "a"))
attempt(setattr, first, "__dict__", 5)

wide = Bag()
for number in range(100):
    setattr(wide, "field%d" % number, number)
for number in range(0, 100, 2):
    delattr(wide, "field%d" % number)
print(len(vars(wide)), wide.field99, list(vars(wide))[:4], vars(Bag()))
setattr(wide, "not an identifier é", 1)
print(getattr(wide, "not an " + "identifier é"))

copy = Bag.__new__(Bag)
print(vars(copy))
copy.__dict__.update(vars(Bag()))
print(copy.b, [name for name in dir(copy) if name[0] != "_"])
print([name for name in Bag.__dict__ if name[0] != "_"], Bag.__dict__["shared"])
attempt(lambda: Bag.__dict__.__setitem__("x", 1))
attempt(vars, 1)


class Attributes(dict):
    def __init__(self):
        self.__dict__ = self


both = Attributes()
both.x = 1
both["y"] = 2
print(both, both.y)
