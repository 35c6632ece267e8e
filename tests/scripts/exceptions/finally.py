import sys


def leave(body, cleanup):
    trail = []
    for turn in range(2):
        try:
            try:
                trail.append("body")
                if body == "return":
                    return trail
                if body == "break":
                    break
                if body == "continue":
                    continue
                if body == "raise":
                    raise KeyError
            finally:
                trail.append("inner")
                if cleanup == "return":
                    return trail, "overridden"
                if cleanup == "break":
                    break
                if cleanup == "continue":
                    continue
                if cleanup == "raise":
                    raise IndexError
        except LookupError as error:
            trail.append(type(error).__name__)
        else:
            trail.append("else")
        finally:
            trail.append("outer")
    else:
        trail.append("exhausted")
    return trail


WAYS = ("fall", "return", "break", "continue", "raise")
for body in WAYS:
    for cleanup in WAYS:
        print(body, cleanup, leave(body, cleanup), sys.exception())


def value_is_fixed():
    x = 1
    try:
        return x
    finally:
        x = 2


def leaves_a_handler():
    for _ in range(2):
        try:
            raise KeyError
        except KeyError:
            continue
    while True:
        try:
            raise KeyError
        except KeyError:
            break
    return sys.exception()


def keeps_the_old_value():
    x = "old"
    try:
        x = [1, 2][5]
    except IndexError:
        pass
    try:
        x = [x, 1 // 0]
    except ZeroDivisionError:
        return x


print(value_is_fixed(), leaves_a_handler(), keeps_the_old_value())
