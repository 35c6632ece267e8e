def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Fallback:
    real = 1

    def __getattr__(self, name):
        if name.startswith("no"):
            raise AttributeError(name)
        return name.upper

    @property
    def broken(self):
        raise AttributeError("inside")

    @property
    def worse(self):
        raise KeyError("inside")


item = Fallback()
print(item.real, item.other(), item.broken(), hasattr(item, "none"), getattr(item, "no", 5))
attempt(hasattr, item, "worse")
attempt(len, item)
attempt(lambda: Fallback.other)


class Watched:
    def __init__(self):
        self.x = 1

    def __getattribute__(self, name):
        print("get", name)
        return super().__getattribute__(name)

    def __getattr__(self, name):
        return "fallback"

    def __setattr__(self, name, value):
        print("set", name, value)
        object.__setattr__(self, name, value * 2)

    def __delattr__(self, name):
        print("del", name)
        super().__delattr__(name)

    def method(self):
        return self.x

    def __len__(self):
        return 3


watched = Watched()
watched.x += 1
print(watched.method(), len(watched))
del watched.x
print(watched.x)


class Record(dict):
    __getattr__ = dict.__getitem__
    __setattr__ = dict.__setitem__


record = Record(a=1)
record.b = 2
print(record.a, record)


class Endless:
    def __getattr__(self, name):
        return self.other


attempt(lambda: Endless().x)


class Listed:
    def __dir__(self):
        return ("b", "a")


print(dir(Listed()))
