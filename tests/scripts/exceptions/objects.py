for error in (Exception(), ValueError("a"), ValueError("a", 2), KeyError("k"), KeyError(),
              KeyError(1, 2), OSError(2, "gone"), OSError(13, "no", "file"), OSError("plain"),
              StopIteration(5), SystemExit(1, 2), ImportError("m", name="n", path="p")):
    print(repr(error), "|", error, "|", error.args)

error = OSError(17, "there", "a", None, "b")
print(type(error), error.errno, error.strerror, error.filename, error.filename2, error)
print(OSError().errno, StopIteration(5).value, StopIteration().value, SystemExit(3).code, IOError)
print(ImportError("m", name="n").name, ImportError("m").msg, SystemExit().code)
error = SyntaxError("bad", ("file.py", 3, 4, "text"))
print(error, error.msg, error.filename, error.lineno, error.offset, error.text)
try:
    b"a\xff".decode()
except UnicodeDecodeError as error:
    print(error.encoding, error.object, error.start, error.end, error.reason, error)

error = ValueError(1)
print(error.__cause__, error.__context__, error.__traceback__, error.__suppress_context__)
error.args = [2, 3]
error.extra = "more"
print(error, vars(error), error.with_traceback(None) is error)
error.add_note("noted")
print(error.__notes__)

for cls in (ZeroDivisionError, KeyError, UnicodeEncodeError, ModuleNotFoundError, RecursionError,
            UnboundLocalError, TabError, BrokenPipeError, KeyboardInterrupt, GeneratorExit,
            NotImplementedError, DeprecationWarning, TimeoutError, StopAsyncIteration):
    print(*[each.__name__ for each in cls.__mro__[:-2]])


class Detailed(Exception):
    def __init__(self, code, *, hint=None):
        super().__init__(f"code {code}")
        self.code, self.hint = code, hint


class Silent(Exception):
    def __init__(self, a, b):
        self.total = a + b


class Either(KeyError, AttributeError):
    def __str__(self):
        return "either"


class Device(OSError):
    pass


print(repr(Detailed(4, hint="h")), Detailed(4).code, repr(Silent(1, 2)), Silent(1, 2).total)
print(Either(1), repr(Either(1)), repr(Device(2, "x")), Device(2, "x").errno)
for action in (lambda: ValueError(x=1), lambda: setattr(error, "__cause__", 1),
               lambda: setattr(error, "__traceback__", 1), lambda: setattr(error, "args", 1)):
    try:
        action()
    except TypeError:
        print("TypeError")
