def everything(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


print(everything(1, d=4))
print(everything(1, 2, 3, 4, 5, e=0, d=1, a="a", z=26))
print(everything(*[1], *(2, 3), 4, **{"d": 0}, e=1, **{"f": 2}))
print(everything(d=1, *"ab"))


def show(value):
    print("  eval", value)
    return value


def computed(a=show(1), *, b, c=show([]), d=4):
    c.append(a)
    return b, c, d


print(computed(b=0), computed(2, b=1), computed.__defaults__, computed.__kwdefaults__)
print(everything.__defaults__, everything.__kwdefaults__)
everything(show(1), d=show(2), *show([3]), **show({}))

for call in (
    lambda: everything(),
    lambda: everything(1),
    lambda: everything(1, 2, 3, c=3, d=4),
    lambda: everything(1, d=1, **{"d": 2}),
    lambda: everything(1, **{"d": 2}, d=1),
    lambda: everything(*1),
    lambda: everything(1, **[]),
    lambda: computed(1, 2, b=3),
):
    try:
        call()
    except TypeError:
        print("TypeError")

print((lambda: 0)(), (lambda a, /, b=1, *c, d=2, **e: (a, b, c, d, e))(0), (lambda *a, : a)(1,))


def captured(a, *b, c=1, **d):
    return lambda: (a, b, c, d)


print(captured(1, 2, e=3)())


class Methods:
    def method(self, *args, **keywords):
        return args, keywords


methods = Methods()
print(methods.method(), methods.method(1, a=2), methods.method(*"a", **{"b": 1}))
print(methods.method(methods.method(1), methods.method(k=methods.method())))
