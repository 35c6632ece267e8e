def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Base:
    label = "base"

    def __new__(cls, *args):
        self = super().__new__(cls)
        self.made = cls.__name__
        return self

    def name(self):
        return "Base"

    @classmethod
    def build(cls):
        return "built " + cls.__name__

    @staticmethod
    def helper():
        return "helper"

    @property
    def size(self):
        return 1

    def __getitem__(self, key):
        return key


class Child(Base):
    label = "child"

    def __new__(cls, *args):
        return super().__new__(cls, *args)

    def name(self):
        return super().name(), super(Child, self).name(), super().label, super().helper()

    @classmethod
    def build(cls):
        return super().build() + "!"

    @property
    def size(self):
        return super().size + 1

    def captured(self):
        return (lambda: self)() is self, super().name()

    def nested(self):
        def inner(other):
            return super().name()
        return inner(self), __class__.__name__  # noqa: F821

    def generate(self):
        yield super().name()

    def stored(self):
        proxy = super()
        return proxy.__getitem__(4), proxy.__self__ is self, proxy.__thisclass__, type(proxy)

    def missing(self):
        return super().absent

    def subscript(self):
        return super()[0]

    @staticmethod
    def no_arguments():
        return super()


class Grandchild(Child):
    pass


child = Grandchild()
print(child.made, child.name(), child.build(), Grandchild.build(), child.size)
print(child.captured(), child.nested(), list(child.generate()), child.stored())
print(super(Child, child).name(), super(Child, Grandchild).name(child), super(Child, Child).build())
print(type(super(Child, Child).size), super(Grandchild, child).size)
for action in (child.missing, child.subscript, child.no_arguments, lambda: super(Child, 1),
               lambda: super(1, child), lambda: super()):
    attempt(action)

Original, Child = Child, None
print(Original().captured())


class Other:
    def __new__(cls, value):
        return value

    def __init__(self, value):
        print("not reached")


print(Other(5))
attempt(object.__new__, int)
attempt(object.__new__, 5)
attempt(int.__new__, str)
attempt(object, 1)
