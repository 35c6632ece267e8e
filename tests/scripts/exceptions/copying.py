import copy


class Refused(Exception):
    def __init__(self, reason, tries=1):
        super().__init__(reason)
        self.tries = [tries]


def show(error, *names):
    for made in copy.copy(error), copy.deepcopy(error):
        print(repr(made), made, made is error, [getattr(made, name) for name in names])


show(ValueError(1))
show(KeyboardInterrupt())
show(Refused("busy", 3), "tries")
show(OSError(2, "gone", "a", None, "b"), "errno", "filename", "filename2")
show(ImportError("no", name="n", path="p"), "name", "path")
show(StopIteration(4), "value")
show(SystemExit(5), "code")
show(UnicodeDecodeError("utf-8", b"\xff", 0, 1, "bad"), "start", "reason")
show(ExceptionGroup("both", [KeyError(1), TypeError()]), "exceptions")
error = Refused("late")
error.add_note("noted")
show(error, "__notes__")
print(copy.copy(error).tries is error.tries, copy.deepcopy(error).tries is error.tries)
print(ValueError(1, 2).__reduce__())
