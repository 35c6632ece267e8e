"""Splitting, stripping and joining."""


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


for text in ("", "  ", " a  b\tc\n", "a\u2003b\x85c\x1cd\xa0", "1 2 3 4 5 6 7 8 9 10 11"):
    for limit in (-1, 0, 1, 2):
        print(ascii((text.split(None, limit), text.rsplit(maxsplit=limit))))
    print(ascii((text.strip(), text.lstrip(), text.rstrip(None))))

for text, separator in (("", ","), (",a,,b,", ","), ("aaaaa", "aa"), ("x→é→→", "→"), ("ab", "c")):
    for limit in (-1, 0, 2):
        print(ascii((text.split(separator, limit), text.rsplit(sep=separator, maxsplit=limit))))
    print(ascii((text.partition(separator), text.rpartition(separator))))
    print(ascii((text.strip(separator), text.lstrip(separator + "x"), text.rstrip(""))))

print(ascii("éèaéè".strip("è")), ascii("₂€x€".strip("€")))
for text in ("", "\n", "a\r\nb\rc\n\nd", "a\vb\fc\x1cd\x1fe\x85f\u2028g\u2029", "a\r"):
    print(ascii((text.splitlines(), text.splitlines(keepends=True))))

show("a".split, "")
show("a".partition, "")
kind("a".split, 1)
kind("a".strip, b"a")

for items in ([], ["é"], ("a", "", "€"), "xyz", {"k": 1}, ["a", 1], [b"a"], 5):
    show("·".join, items)
joined = "→".join(str(n) for n in range(12))
print(len(joined), ascii(joined[-4:]))
