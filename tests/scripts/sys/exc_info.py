import sys


def handled():
    return repr(sys.exception())


print(sys.exc_info(), handled())
try:
    raise KeyError("outer")
except KeyError as outer:
    kind, value, trace = sys.exc_info()
    print(kind, value is outer, trace is outer.__traceback__, handled())
    try:
        raise ValueError("inner")
    except ValueError:
        print(handled())
    print(handled())
print(handled())

try:
    try:
        raise IndexError(1)
    finally:
        print(handled())
except IndexError:
    pass
