"""The % operator of str."""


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


def percent(template, arguments):
    return template % arguments


class Integral:
    def __int__(self):
        return 7


class Index:
    def __index__(self):
        return 65


for flags in ("", "8", "-8", "08", "+08", " ", "#", "#010", ".4", "#9.4", "-+09.0"):
    print([f"%{flags}{code}" % number for code in "dxXo" for number in (0, -42, 2**70)])
    print([f"%{flags}{code}" % number for code in "feG" for number in (1.5, -0.0, 3, float("inf"))])
    print(ascii([f"%{flags}{code}" % "é€abc" for code in "sra"]))

for case in (("%%|%c%c%3c", (97, "€", Index())), ("%i %u %ld", (1.9, True, Integral())),
             ("%*d|%-*d|%*d|%.*f", (4, 1, 4, 2, -4, 3, 2, 1.0)), ("%s", ((1, 2),)), ("%s", [1]),
             ("%(a)s %(b(c))05d", {"a": None, "b(c)": 3}), ("%s", {}), ("plain", {}), ("", ()),
             ("%x %f", (Index(), Index())), ("%s %s", (1,)), ("%s", (1, 2)), ("plain", 1),
             ("plain", "a"), ("%", 1), ("%(a", {}), ("%(a)s", 1), ("%(a)s", {}),
             ("%(a)s %s", {"a": 1}), ("é%y", 1), ("%€", 1), ("%b", 1), ("%5%", 1), ("%d", "1"),
             ("%x", 1.0), ("%f", "1"), ("%c", "ab"), ("%c", -1), ("%*d", ("a", 1)),
             ("%d", float("nan")), ("%99999999999999999999d", 1), ("%.9999999999f", 1)):
    show(percent, *case)
kind(percent, "%*d", (10**30, 1))
