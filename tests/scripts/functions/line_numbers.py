def lines(function):
    try:
        function()
    except Exception as error:
        found, traceback = [], error.__traceback__.tb_next
        while traceback:
            found.append(traceback.tb_lineno)
            traceback = traceback.tb_next
        print(type(error).__name__, found)


def fail(*args):
    raise ValueError


class Manager:
    __enter__ = __str__ = object.__repr__
    __exit__ = fail


@lines
def argument():
    print(1,
          [].missing,
          3)


@lines
def call():
    fail(1,
         len(""))


@lines
def chain():
    ("a"
     .upper()
     .index("z")
     .real)


@lines
def loop_test():
    count = 1
    while 1 / count:
        count -= 1


@lines
def loop_iterator():
    for _ in map(fail, "a"):
        pass


@lines
def leaving():
    with Manager():
        len("")


@lines
def unbound():
    print(1,
          late)  # noqa: F821
    late = 1  # noqa: F841


@lines
def cleanup():
    try:
        fail()
    finally:
        len("")


space = {}
exec("def far():\n x = 1\n while 1 / x:" + "\n" * 400 + "  x -= 1" + "; x *= 1" * 300, space)
lines(space["far"])
