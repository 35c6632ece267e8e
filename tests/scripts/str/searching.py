"""find(), count(), replace() and their kin."""


def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


def kind(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


for text, needle in (("abcabcab", "ab"), ("é€xé€x", "€x"), ("aaaa", "aa"), ("añb", ""), ("", "")):
    for bounds in ((), (1,), (-3,), (2, -1), (3, 3), (4, 2), (99,), (None, 4), (-10**30, 10**30)):
        print(text.find(needle, *bounds), text.rfind(needle, *bounds), text.count(needle, *bounds),
              text.startswith(needle, *bounds), text.endswith(needle, *bounds))
    print(ascii([text.replace(needle, new, limit) for new in ("", "ø-") for limit in (-1, 0, 2)]))
    print(ascii((text.removeprefix(needle), text.removesuffix(needle))))

show("abcb".index, "b")
show("abcb".rindex, "b")
show("abc".index, "x")
show("abc".rindex, "a", 1)
show("abc".find, 1)
show("abc".find, "a", "b")
show("abc".startswith, ("x", "ab"))
show("abc".endswith, ())
show("abc".endswith, ["c"])
kind("abc".startswith, ("x", 1))
kind("abc".replace, "a", None)
kind("abc".find, sub="a")

# Many places nearly match a long needle.
needle = "a" * 30 + "b" + "a" * 30
for text in ("a" * 400, "a" * 200 + needle + "a" * 200, needle + "a" * 99, "a" * 99 + needle):
    print(text.find(needle), text.rfind(needle), text.count(needle))
print([("a" * n + needle).find(needle) for n in range(13, 20)])
print([(needle + "a" * n).rfind(needle) for n in range(13, 20)])
