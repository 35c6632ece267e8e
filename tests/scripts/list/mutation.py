# Callbacks that change the list that called them.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


class Meddler:
    def __init__(self, action, answer=False):
        self.action, self.answer = action, answer

    def __eq__(self, other):
        self.action()
        return self.answer

    def __index__(self):
        self.action()
        return 2

    def __repr__(self):
        self.action()
        return "meddler"

    def __iter__(self):
        self.action()
        return iter("xy")


a = []


def filled(*first):
    a[:] = [*first] + [[i] for i in range(30)]
    return a


for answer in (False, True):
    wipe = Meddler(a.clear, answer)
    show(lambda: wipe in filled())
    show(lambda: filled().count(wipe))
    fails(lambda: filled().index(wipe))
    show(lambda: (filled().remove(wipe), a))
    show(lambda: filled(wipe) == [0] * 31)
    show(lambda: [0] * 31 < filled(wipe))
show(lambda: filled()[wipe])
show(lambda: filled()[wipe:])
show(lambda: filled()[::wipe])
show(lambda: filled().pop(wipe))
show(lambda: (filled().insert(wipe, 1), a))
show(lambda: filled().__setitem__(wipe, 1))
show(lambda: (filled().__delitem__(slice(0, 20, wipe)), a))
show(lambda: (filled().__setitem__(slice(10, 20), wipe), a))
show(lambda: (filled().extend(wipe), a))
show(lambda: filled() * wipe)
show(lambda: filled(wipe))

forwards, backwards = iter(filled()), reversed(a)
print(next(forwards), next(backwards), forwards.__length_hint__(), backwards.__length_hint__())
del a[3:]
print(list(forwards), list(backwards))
filled()
print(list(forwards), list(backwards))
