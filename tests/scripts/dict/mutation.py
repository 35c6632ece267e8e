# Changing a dict while something is looking at it.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Key:
    action = None

    def __hash__(self):
        return 1

    def __eq__(self, other):
        action, Key.action = Key.action, None
        if action:
            action()
        return False

    def __repr__(self):
        d.clear()
        return "key"


def grow():
    for key in d:
        d[key + 10] = 0


def shrink():
    for key, _ in d.items():
        del d[key]


def replace():
    for key in d:
        del d[key]
        d[key + 10] = 0


for action in (grow, shrink):
    d = {1: 1, 2: 2}
    show(action)
d = {}
d[1] = 1
show(replace)

d = {1: 1, 2: 2, 3: 3}
for key in d:
    d[key] *= 2
walker = iter(d.values())
print(d, next(walker), walker.__length_hint__(), list(walker))
d[4] = 4
print(list(walker))
walker = reversed(d)
d.clear()
show(lambda: next(walker))

for use in (lambda: d.get(Key()), lambda: d.pop(Key(), 0), lambda: d == {Key(): [1], 2: [2]},
            lambda: (Key(), [1]) in d.items(), lambda: {Key(): 0}.update(d), lambda: repr(d)):
    d = {Key(): [1], 2: [2]}
    Key.action = d.clear
    show(use)
    print(len(d))
