def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Loud:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)
        self.name = name

    def __get__(self, instance, owner):
        return "get", instance is None, owner.__name__


class Data(Loud):
    def __set__(self, instance, value):
        print("set", self.name, value)

    def __delete__(self, instance):
        print("delete", self.name)


class SetOnly:
    def __set__(self, instance, value):
        instance.__dict__["checked"] = value * 2


class Once:
    def __get__(self, instance, owner):
        print("computing")
        instance.once = 7
        return 7


class Owner:
    weak = Loud()
    strong = Data()
    checked = SetOnly()
    once = Once()


class Heir(Owner):
    pass


owner = Heir()
print(owner.weak, owner.strong, Heir.weak, Owner.strong, type(owner.checked).__name__)
owner.weak = owner.strong = owner.checked = 4
owner.__dict__["strong"] = "ignored"
print(owner.weak, owner.strong, owner.checked, [owner.once for _ in range(3)])
del owner.strong, owner.weak
print(owner.weak)
attempt(delattr, owner, "checked")
owner.own = Loud()
print(type(owner.own).__name__)

# A descriptor's class may change after it has been used.
owner.weak = "instance"
for _ in range(2):
    print(owner.weak)
    Loud.__set__ = lambda self, instance, value: None
del Loud.__set__
print(owner.weak)
Owner.strong = "replaced"
print(owner.strong, Heir().strong)


class Binder:
    def __get__(self, instance, owner):
        return lambda *args: 3


class Special:
    __len__ = __call__ = __add__ = Binder()


print(len(Special()), Special()(), Special() + 1)
print(str.upper("a"), str.upper.__get__("b")(), list.__len__([1]), int.__add__(1, 2))
attempt(str.upper, 1)
attempt(list.append, (), 1)
attempt(list.__len__)
