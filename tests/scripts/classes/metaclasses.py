def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Meta(type):
    @classmethod
    def __prepare__(mcs, name, bases, **options):
        print("prepare", name, options)
        return {"given": 1}

    def __new__(mcs, name, bases, namespace, **options):
        print("new", name, [key for key in namespace if key[0] != "_"])
        return super().__new__(mcs, name, bases, dict(namespace, added=2))

    def __init__(cls, name, bases, namespace, **options):
        super().__init__(name, bases, namespace)
        cls.instances = 0

    def __call__(cls, *args):
        cls.instances += 1
        return super().__call__(*args)

    def __repr__(cls):
        return "<%s>" % cls.__name__

    def __iter__(cls):
        return iter("ab")

    def __getitem__(cls, key):
        return key

    def __len__(cls):
        return 0

    def __or__(cls, other):
        return "or"

    def __getattr__(cls, name):
        if name == "dynamic":
            return "made"
        raise AttributeError(name)

    @property
    def title(cls):
        return cls.__name__.upper()

    def describe(cls):
        return "class " + cls.__name__


class Model(metaclass=Meta, table="t"):
    field = given + 1  # noqa: F821

    def __init__(self, value):
        super().__init__()
        self.value = value


class User(Model):
    pass


print(User(5).value, User.instances, Model.instances, User.added, User.field, type(User), User)
print(list(User), User[3], bool(User), User | 1, User.title, User.describe(), User.dynamic)
print(hasattr(User(1), "describe"), isinstance(User, type), type(Meta), User.__mro__)
attempt(setattr, User, "title", 1)
print(type(type("Made", (User,), {})))


class Duck(type):
    def __instancecheck__(cls, instance):
        return hasattr(instance, "append")

    def __subclasscheck__(cls, other):
        return other is list

    def __setattr__(cls, name, value):
        super().__setattr__(name, value + 1)


class Appendable(metaclass=Duck):
    pass


Appendable.x = 1
print(isinstance([], Appendable), isinstance((), Appendable), issubclass(list, Appendable))
print(Appendable.x)
attempt(type, "Conflict", (Model, Appendable), {})


class NotAClass(int, metaclass=lambda name, bases, namespace: (name, bases, namespace["x"])):
    x = 1


print(NotAClass)


class Recording(dict):
    def __setitem__(self, key, value):
        print("bind", key)
        super().__setitem__(key, value)


class Ordered(type):
    def __prepare__(name, bases):
        return Recording()


class Fields(metaclass=Ordered):
    a = 1
    a = a + 1


print(Fields.a)
for arguments in ((), (1, 2), (1, (), {}), ("A", [], {}), ("A", (), [])):
    attempt(type, *arguments)
