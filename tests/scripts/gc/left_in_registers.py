# What one call leaves behind is not kept alive by the unbound variables of the next.
import gc


def rows(name):
    try:
        yield
    finally:
        print("finished", name)


def abandon(name):
    first = second = third = rows(name)
    next(first)
    return second is third


def binds_later():
    gc.collect()
    print("collected")
    a, b, c, d, e = range(5)
    return a + b + c + d + e


def binds_perhaps(wanted):
    if wanted:
        a, b, c, d, e = range(5)
        print(a, b, c, d, e)
    gc.collect()
    print("collected")


def main():
    abandon("first")
    binds_later()
    abandon("second")
    binds_perhaps(False)


main()
