import builtins


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


def function(a, *rest, key=1):
    b = 2
    gone = 3
    del gone

    def inner():
        return b, locals()
    return sorted(locals()), dir(), inner(), vars()["a"]


class Body:
    a = 1
    locals()["b"] = 2
    names = [name for name in dir() if name[0] != "_"]


print(function(0), Body.b, Body.names, locals() is globals(), globals()["__name__"])
print([name for name in dir() if name[0] != "_"], globals() is globals(), type(globals()))


def read():
    return later  # noqa: F821


attempt(read)
globals()["later"] = 1
attempt(read)
globals().update(later=2)
attempt(read)
builtins.later = "builtin"
globals().pop("later")
attempt(read)
del builtins.later
attempt(read)

original = builtins.abs
builtins.abs = lambda n: "patched"
print(abs(-1))
builtins.abs = original
print(abs(-1), builtins.len is len, "print" in dir(builtins))
print("append" in dir([]), "__add__" in dir(int), "__init__" in dir(Body), dir(Body)[-3:])


def leave_litter():
    return [], [], [], [].append(1 / 0)


def through_the_module(given):
    early = sorted(builtins.locals())
    first = second = third = given  # noqa: F841
    return early, builtins.eval("first + second + third"), [builtins.eval("n") for n in (1, 2)]


for _ in range(2):
    attempt(leave_litter)
    print(through_the_module(1))


def holds_a_cell(shared):
    cell = (lambda: shared).__closure__[0]
    yield {name: type(value).__name__ for name, value in sorted(locals().items())}, cell


fresh = holds_a_cell(next(holds_a_cell(1))[1])
print(type(fresh.gi_frame.f_locals["shared"]).__name__, next(fresh)[0])
