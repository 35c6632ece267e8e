import sys


class Guard:
    def __init__(self, name, swallow=False, fail=None):
        self.name, self.swallow, self.fail = name, swallow, fail

    def __enter__(self):
        print("enter", self.name)
        if self.fail == "enter":
            raise OSError(self.name)
        return self.name

    def __exit__(self, kind, error, trace):
        print("exit", self.name, kind, repr(error), trace is not None, error is sys.exception())
        if self.fail == "exit":
            raise OSError(self.name)
        return self.swallow


def run(action):
    try:
        print(action.__name__, action())
    except Exception as error:
        print(action.__name__, type(error).__name__, repr(error.__context__))


@run
def returns():
    with Guard("a") as a, Guard("bc") as (b, c):
        return a, b, c


@run
def swallows():
    with Guard("a"), Guard("b", swallow=[1]), Guard("c"):
        raise KeyError(1)
    return sys.exception()


@run
def loops():
    for name in "abc":
        with Guard(name, swallow=True):
            if name == "a":
                continue
            break
    return name


@run
def enter_fails():
    with Guard("a"), Guard("b", fail="enter"):
        print("not reached")


@run
def exit_fails():
    with Guard("a"), Guard("b", fail="exit"):
        raise KeyError(1)


@run
def exit_fails_on_return():
    with Guard("a", fail="exit"):
        return 1


@run
def target_fails():
    with Guard("abc", swallow=True) as (a, b):
        return a, b


@run
def not_a_manager():
    with 5:
        pass


@run
def no_exit():
    with type("Half", (), {"__enter__": lambda self: print("not reached")})():
        pass
