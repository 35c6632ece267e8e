# An owner's finalizer runs before those of what it holds, as reference counts would have it.
import collections
import gc
import weakref

ran = []


class Node:
    def __init__(self, name, *held):
        self.name, self.held = name, held

    def __del__(self):
        ran.append(self.name)


def show(make):
    make()
    gc.collect()
    print(make.__name__, *ran)
    ran.clear()


@show
def older_is_held():
    Node("owner", Node("held"))


@show
def newer_is_held():
    owner = Node("owner")
    owner.held = Node("held")


@show
def through_containers():
    def closure(value):
        return lambda: value

    held = collections.deque([closure(iter([ValueError(Node("held"))]))])
    Node("owner", {"key": [(held, frozenset([1]))]})


@show
def through_a_long_list():
    Node("owner", [None] * 100 + [Node("middle", Node("held"))] + [None] * 100)


@show
def two_owners():
    shared = [Node("held")]
    first = Node("first", shared, Node("second", shared), shared)
    del shared, first


@show
def generator_owns():
    def working(tool):
        try:
            yield
        finally:
            ran.append("finally")

    next(working(Node("tool")))


@show
def generator_is_held():
    def working():
        try:
            yield
        finally:
            ran.append("finally")

    generator = working()
    next(generator)
    Node("owner", generator)


watchers = []


@show
def callback_of_the_held():
    owner = Node("owner", collections.UserList())
    watchers.append(weakref.ref(owner.held[0], lambda ref: ran.append("callback")))


def ring(count):
    nodes = [Node(number) for number in range(count)]
    for number, node in enumerate(nodes):
        node.held = nodes[number - 1], nodes[(number + 1) % count]


ring(5)
gc.collect()
print(sorted(ran))
ran.clear()


def tangle(count, seed):
    """Nodes of shuffled ages, each of which holds the next and a few that come later."""
    nodes = [Node(number * 37 % count) for number in range(count)]
    nodes.sort(key=lambda node: node.name)
    for number in range(count - 1):
        seed = (seed * 75 + 74) % 65537
        later = nodes[number + 1:]
        nodes[number].held = [later[seed % len(later)]], later[0], later[seed // 7 % len(later)]


tangle(300, 1)
gc.collect()
print(ran == list(range(300)))
