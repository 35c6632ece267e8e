# flake8: noqa
def act(action):
    if action == "raise":
        raise KeyError(action)


def matrix(body, final):
    log = []
    for _ in range(2):
        try:
            try:
                log.append("body")
                act(body)
                if body == "return":
                    return log + ["body returns"]
                if body == "break":
                    break
                if body == "continue":
                    continue
            finally:
                log.append("final")
                act(final)
                if final == "return":
                    return log + ["final returns"]
                if final == "break":
                    break
                if final == "continue":
                    continue
            log.append("after")
        except KeyError as error:
            log.append(("caught", error.__context__ is not None))
        finally:
            log.append("outer")
    return log


actions = "none", "raise", "return", "break", "continue"
for body in actions:
    for final in actions:
        print(body, final, matrix(body, final))


def clauses(error):
    try:
        if error:
            raise error
    except (KeyError, IndexError) as caught:
        return "lookup", type(caught).__name__
    except ValueError:
        return "value"
    except:
        raise
    else:
        raise KeyError("else is not protected")
    finally:
        print("finally")


for error in None, IndexError, ValueError(), TypeError:
    try:
        print(clauses(error))
    except Exception as escaped:
        print(repr(escaped))


def value_is_kept(x):
    try:
        return x
    finally:
        x = "changed"


def returns_its_exception():
    try:
        1 / 0
    except ZeroDivisionError as error:
        return error


print(value_is_kept("kept"), type(returns_its_exception()).__name__)


def handling_ends():
    for _ in "a":
        try:
            try:
                raise KeyError
            except KeyError:
                break
        finally:
            try:
                raise
            except RuntimeError:
                print("nothing is being handled")


handling_ends()
try:
    try:
        raise KeyError(1)
    except KeyError as first:
        try:
            raise IndexError(2)
        except IndexError:
            pass
        raise ValueError(3) from first
except ValueError as error:
    print(repr(error.__cause__), repr(error.__context__), "first" in globals())

try:
    try:
        raise KeyError
    except undefined:
        pass
except NameError as error:
    print(repr(error.__context__))
