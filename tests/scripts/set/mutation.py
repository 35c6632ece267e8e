# Changing a set while something is looking at it.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Item:
    action = None

    def __hash__(self):
        return 0

    def __eq__(self, other):
        action, Item.action = Item.action, None
        if action:
            action()
        return False

    def __repr__(self):
        return repr(s)


def grow():
    for item in s:
        s.add(item + 10)


s = {1, 2}
show(grow)
s = {Item()}
print(s)

uses = ("add", "discard", "__contains__")
algebra = ("update", "intersection", "difference", "symmetric_difference", "issubset", "__eq__",
           "intersection_update", "difference_update", "symmetric_difference_update", "isdisjoint")
for name in uses + algebra:
    for change in (lambda: s.clear(), lambda: s.update(range(1, 40)), lambda: other.clear()):
        s, other = {Item(), Item()}, {Item(), Item()}
        Item.action = change
        getattr(s, name)(Item() if name in uses else other)
        print(name, Item.action, len(s) == len(list(s)), all(item in s for item in s))

s = {1, 2, 3}
walker = iter(s)
print(next(walker), walker.__length_hint__(), list(walker))
s.add(4)
print(list(walker))
