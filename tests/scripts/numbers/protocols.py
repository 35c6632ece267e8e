# __int__, __index__, __trunc__, __float__ and __round__.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


def having(name, result):
    return type("Thing", (), {name: lambda self: result})()


class Rounds:
    def __round__(self, *args):
        return args


class Skewed(float):
    def __float__(self):
        return 9.0


for name in ("__int__", "__index__", "__float__"):
    for result in (7, 2**70, 2.5, "7"):
        thing = having(name, result)
        print(attempt(int, thing), attempt(float, thing), attempt(hex, thing), sep=" | ")
print(int(having("__trunc__", 4)), attempt(int, having("__trunc__", 4.0)))
print(round(Rounds()), round(Rounds(), None), round(Rounds(), ndigits="x"), attempt(round, "1"))
print(round(1.256, having("__index__", 2)), attempt(round, 1.5, 1.0), float(Skewed(1)))
print(abs(having("__abs__", "size")), attempt(abs, "1"))
