"""Padding to a width counts code points."""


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


for text in ("", "a", "é€", "-12", "+"):
    for width in (-1, 2, 3, 4, 5):
        print(ascii((text.center(width), text.ljust(width, "·"), text.rjust(width, "*"),
                     text.zfill(width))))
for size in (-1, 0, 1, 3, 8):
    print(ascii("\té€\tabc\t\nx\ty\r\t".expandtabs(tabsize=size)))
show("a\tb".expandtabs)
show("a".center, 3, "ab")
show("a".center, 3, "")
kind("a".center, 3, 1)
kind("a".ljust, "3")
kind("\t".expandtabs, 2**40)
try:
    "a".ljust(2**62)
except (MemoryError, OverflowError):
    print("too long")
