# flake8: noqa
def attempt(function):
    for flag in False, True:
        try:
            # A stale register would be taken for a value.
            (lambda a, b, c, d, e, f: 0)(1, 2, 3, 4, 5, 6)
            print(function.__name__, function(flag))
        except NameError as error:
            print(function.__name__, type(error).__name__, error)


@attempt
def branch(flag):
    if flag:
        x = 1
    return x


@attempt
def loop(flag):
    for x in range(flag):
        pass
    return x


@attempt
def next_turn(flag):
    x = 1
    for _ in range(1 + flag):
        y = x
        del x
    return y


@attempt
def while_test(flag):
    x = 2
    while x:
        x = 0
        if flag:
            del x
            continue
    return x


@attempt
def broken(flag):
    while True:
        if flag:
            break
        x = 1
        break
    return x


@attempt
def handler(flag):
    try:
        1 / flag
        x = 1
    except ZeroDivisionError:
        pass
    return x


@attempt
def deleted_in_try(flag):
    x = 1
    try:
        del x
        1 / flag
        x = 2
    finally:
        x


@attempt
def exception_name(flag):
    error = 1
    try:
        1 / flag
    except ZeroDivisionError as error:
        pass
    return error


@attempt
def exception_name_after_raise(flag):
    error = 1
    try:
        try:
            1 / flag
        except ZeroDivisionError as error:
            raise KeyError
    except KeyError:
        pass
    return error


class Suppress:
    def __enter__(self):
        pass

    def __exit__(self, *args):
        return True


@attempt
def suppressed(flag):
    with Suppress():
        x = 1 / flag
    return x


@attempt
def short_circuit(flag):
    flag and (x := 1)
    return x


@attempt
def in_comprehension(flag):
    [x := i for i in range(flag)]
    return x


@attempt
def parameter(flag):
    if flag:
        del flag
    del flag


@attempt
def augmented(flag):
    x += 1


@attempt
def cell(flag):
    read = lambda: x
    x = 1
    del x
    return read() if flag else x


@attempt
def deleted_global(flag):
    global temporary
    if flag:
        temporary = 1
    del temporary


@attempt
def listed(flag):
    if flag:
        x = 1
    y = 2
    return sorted(locals())


try:
    [1 for a in "a" if b for b in "b"]
except UnboundLocalError:
    print("comprehension")

try:
    1 / 0
except ZeroDivisionError as error:
    del error
print("error" in globals())
