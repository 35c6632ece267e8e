# flake8: noqa
x = "global"
print([x for x in range(3)], {x: y for x, y in ["ab", "cd"]}, sorted({x % 2 for x in range(5)}), x)
print([(a, b) for a in range(4) if a if a != 2 for b in range(a) if b < 2])
print([[y for y in range(x)] for x in range(3)], [x for x in x], [x for x in [x for x in "ab"]])
print([f() for f in [lambda: x for x in range(3)]], [b for a, *b in ["abc"]])


def local(x):
    x = [x for x in x]
    y = [x + [y] for y in x]
    makers = [[lambda: (i, j) for j in range(2)] for i in range(2)]
    return x, y, [make() for row in makers for make in row], [list(i + j for j in x) for i in x]


print(local("ab"))


def fresh_cells():
    made = []
    for n in range(1, 3):
        made += [lambda: i for i in range(n)]
    return [function() for function in made]


print(fresh_cells())


def in_class(outer):
    class C:
        x = outer = "class"
        first = [c for c in x]
        rest = [(x, outer) for _ in "a"]
        lazy = list(x for _ in x[:1])
    return C.first, C.rest, C.lazy, hasattr(C, "c")


print(in_class("function"))


def walrus():
    total = 0
    sums = [total := total + i for i in range(4)]
    found = any((last := i) > 1 for i in range(9))
    return sums, total, found, last


print(walrus(), [latest := i for i in "ab"], latest)


def show(value):
    print("  eval", value)
    return value


print({show("key"): show("value") for _ in "a"})


def sees_its_variables(unseen):
    return [eval("i * 2") for i in range(2)], [sorted(locals())[-1] for item in "a"]


print(sees_its_variables(0))
