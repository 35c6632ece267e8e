def classify(raised):
    try:
        raise raised
    except (KeyError, IndexError) as error:
        return "lookup", error
    except ArithmeticError:
        return "arithmetic"
    except Exception as error:
        return type(error).__name__
    except BaseException as error:
        return "base", error


class Needy(Exception):
    def __init__(self, required):
        pass


class Odd(Exception):
    def __new__(cls):
        return 5


for raised in (KeyError, IndexError(1), ZeroDivisionError, OSError, KeyboardInterrupt, 5, int,
               "text", None, Needy, Odd):
    print(classify(raised))

for handler in (5, int, (KeyError, 5), [ValueError], ()):
    try:
        try:
            raise ValueError
        except handler:
            print("caught")
    except Exception as error:
        print(type(error).__name__, repr(error.__context__))


def unbinds():
    error = "before"
    try:
        raise ValueError
    except ValueError as error:  # noqa: F841
        pass
    return error


def again():
    raise


def raises_in_else():
    try:
        pass
    except KeyError:
        print("not here")
    else:
        raise KeyError("else")


def through_a_call():
    try:
        raise IndexError("first")
    except IndexError:
        try:
            raise KeyError("second")
        except KeyError:
            pass
        again()


def asserts():
    assert 1, print("not evaluated")
    assert [], ("why", 1)


def through_c():
    return sorted([1, 0], key=lambda n: list(map(lambda d: 1 // d, [n])))


for action in (unbinds, again, raises_in_else, through_a_call, asserts, through_c):
    try:
        action()
    except Exception as error:
        print(repr(error))
