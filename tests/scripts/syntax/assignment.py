# flake8: noqa
def show(value):
    print("  eval", value)
    return value


class Box:
    pass


def swaps(a, b, c):
    a, b = b, a
    print(a, b, c)
    a, b, c = c, a, a + b
    print(a, b, c)
    items = [0, 1, 2]
    a, items[a] = 2, a
    print(items)
    items[0], items[1] = items[1], items[0]
    (a, b), c = (c, a), b
    print(items, a, b, c)
    a, b = c = a = [b, c]
    print(a, b, c)
    a, b = a
    print(a, b)


swaps(10, 20, 30)


def unpacking(items):
    a, *b = items
    *c, d = items
    [e, *f, g] = items
    (h, (i, *j)), = [(1, items)]
    () = []
    print(a, b, c, d, e, f, g, h, i, j)


unpacking("xy")
unpacking(range(4))


def failed_assignments_change_nothing():
    a, b = "a", "b"
    for items in [1], iter([1, 2, 3]), None:
        try:
            a, b = items
        except (ValueError, TypeError) as error:
            print(error, a, b)
    for _ in range(1):
        try:
            a = [1, 2, a + 1]
        except TypeError:
            print(a)
        try:
            a = b and a + 1
        except TypeError:
            print(a)
        try:
            a, b = b, a + 1
        except TypeError:
            print(a, b)
        try:
            a = [1 / x for x in (1, 0)]
        except ZeroDivisionError:
            print(a)


failed_assignments_change_nothing()

table = {}
show(table)[show("key")] = show("value")
show(table)[show("key")] += show("!")
box = Box()
box.a = box.b = table["c"] = [1]
box.a += [2]
print(table, box.b)
del box.a, (table["c"], [box.b])
print(table, hasattr(box, "a"), hasattr(box, "b"))
for box.item, table["item"] in [(1, 2)]:
    print(box.item, table)


def walrus(x):
    print(x + (x := 5), x, (x := x + 1) * x, [x, x := 0, x])
    x += (x := 10)
    print(x, x < (x := 3), {x: (x := 4)}, f"{x}{(x := 7)}{x}")
    items = [0] * 9
    items[(x := 1)] = x
    print(items)
    while (x := x + 1) < 4:
        print(x)


walrus(1)

count: int = 1
unset: str
(hidden): float = 2.0
box.size: show(int) = 3
show(table)[show(0)]: int
print(__annotations__, hidden, box.size, "unset" in globals())


class Annotated:
    a: int
    __b: "text" = 2


def local_annotations():
    a: never_evaluated = 1
    count: int
    try:
        count
    except UnboundLocalError:
        return a


print(Annotated.__annotations__, local_annotations())
