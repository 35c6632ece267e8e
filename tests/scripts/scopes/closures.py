# flake8: noqa
def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count
    return step, lambda: count


step, read = counter()
print(step(), step(5), read(), counter()[1]())


def through(a):
    def middle(b):
        class Inner:
            a = "class"
            seen = a, b

            def method(self):
                return a, b
        return Inner
    a += 1
    return middle


inner = through(1)(5)
print(inner.seen, inner().method())


def changed_midway():
    x = 1

    def change():
        nonlocal x
        x = 10
        return 0
    return x + change() + x


def late():
    functions = []
    for i in range(3):
        functions.append(lambda: i)
    return [function() for function in functions]


def recursive():
    def factorial(n):
        return n * factorial(n - 1) if n else 1
    return factorial(5)


print(changed_midway(), late(), recursive())
x = "global"


def declared():
    x = "local"

    def middle():
        global x

        def inner():
            return x
        x += "!"
        return inner()
    return middle(), x


def class_nonlocal():
    x = 1

    class C:
        nonlocal x
        x += 1
        global made
        made = 3

    class D:
        locals()["x"] = "namespace"
        y = x
    return x, hasattr(C, "x"), made, D.y


print(declared(), class_nonlocal())
space, local = {}, {}
exec("a = 1\nglobal b\nb = 2\nc = 3\ndef f():\n global c\n[d := 4 for _ in 'a']", space, local)
print(sorted(local), sorted(name for name in space if name[0] != "_"))
print([name for name in globals() if name[0] != "_" and name not in ("made", "name")][:6])
