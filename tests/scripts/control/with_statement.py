# flake8: noqa
class Manager:
    def __init__(self, name, result=None):
        self.name, self.result = name, result

    def __enter__(self):
        print("enter", self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind and kind.__name__, repr(error), traceback is not None)
        if self.result == "raise":
            raise IndexError
        return self.result


def leave(how, result):
    for _ in "a":
        with Manager("outer", True) as a, Manager("inner", result):
            if how == "raise":
                raise KeyError
            if how == "return":
                return a
            if how == "break":
                break
            if how == "continue":
                continue
            print("end of body")
        print("after")
    return "end"


for how in "none", "raise", "return", "break", "continue":
    for result in None, True, "raise":
        print(how, result, leave(how, result))

with (Manager("ab") as (a, b), Manager("c") as c,):
    print(a, b, c)
with (Manager("d"), Manager("e")):
    pass
with (Manager("f")) as f, (Manager("g")):
    pass
with (Manager)("h"), (manager := Manager("i")):
    pass
with (manager := Manager("j")):
    pass
with Manager("too long", True) as (a, b):
    print("never")


class EnterOnly:
    def __enter__(self):
        print("never")


for bad in 1, EnterOnly():
    try:
        with bad:
            print("never")
    except TypeError as error:
        print(error)

try:
    with Manager("k", "raise"):
        raise KeyError
except IndexError as error:
    print(repr(error.__context__))
