# The read-only mapping that a class's __dict__ is.
def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


class Thing:
    size = 1


proxy = Thing.__dict__
keys = proxy.keys()
Thing.colour = "red"
print(type(proxy).__name__, proxy["colour"], "colour" in keys, proxy.get("size"), proxy.get("z", 0))
print([k for k in proxy if k[0] != "_"], ("size", 1) in proxy.items(), "red" in proxy.values())
copy = proxy.copy()
copy["size"] = 2
print(type(copy), Thing.size, len(proxy) == len(copy), dict(proxy) == proxy)

d = {"a": 1}
wrapped = type(proxy)(d)
d["b"] = 2
print(repr(wrapped), wrapped, len(wrapped), wrapped["b"], "a" in wrapped, wrapped == d)
print(list(reversed(wrapped)), wrapped.items(), wrapped | {"c": 3}, {"c": 3} | wrapped)
show(lambda: proxy["z"])
show(lambda: wrapped.__ior__({}))
show(lambda: type(proxy)([]))
fails(lambda: proxy.__setitem__("size", 2))
fails(lambda: hash(wrapped))
