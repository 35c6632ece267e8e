"""Finalizers and weak callbacks that raise, resurrect, and change what is being worked on."""
import gc
import sys
import weakref

ignored, risen, table = [], [], dict.fromkeys(range(20))
sys.unraisablehook = lambda report: ignored.append(report.exc_type.__name__)


class Phoenix:
    def __init__(self, name):
        self.name, self.cycle = [name * 3], self

    def __del__(self):
        risen.append(self)
        table.clear()
        gc.collect()
        raise KeyError(self)


def stubborn():
    try:
        yield
    finally:
        risen.append(Phoenix("late"))
        yield


def litter():
    next(stubborn())
    return [weakref.ref(Phoenix(name), lambda reference: 1 / 0) for name in "abc"]


references = litter()
try:
    for key in table:
        gc.collect()
except RuntimeError:
    pass
gc.collect()  # A collection during litter() may have emptied the table, and so the loop.
print(sorted(each.cycle.name for each in risen), [each() for each in references], table)
print(sorted(ignored))
risen.clear()
gc.collect()
gc.collect()
print([each.name for each in risen])
