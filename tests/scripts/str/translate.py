"""str.translate() and str.maketrans()."""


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


class Shift:
    def __getitem__(self, code):
        if code == 32:
            raise LookupError
        return code + 1


show(str.maketrans, "aé", "€b", "x")
show(str.maketrans, {"a": "xy", 98: None})
show("abxé".translate, str.maketrans("aé", "€b", "x"))
show("abc".translate, {97: "<é>", 98: None})
show("a b".translate, Shift())
show("\0\1a".translate, ["zero", 49])
show("a".translate, {97: -1})
show("a".translate, {97: 1.5})
kind("a".translate, 5)
show(str.maketrans, "ab", "c")
show(str.maketrans, "ab")
show(str.maketrans, {"ab": 1})
show(str.maketrans, {1.5: 1})
kind(str.maketrans, "a", 1)
