"""repr(), ascii(), chr() and ord()."""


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


for text in ("", "it's", 'say "x"', "'\"", "\\\n\r\t\0\x1b\x7f", "\x80\xa0\xad¡é", "€😀漢",
             "\u200b\u2028\ufeff\ud800\ue000\U000e0001\U0010ffff"):
    print(repr(text), ascii(text), ascii([text]))
print([ord(chr(n)) for n in (0, 0x7F, 0x80, 0x7FF, 0x800, 0xDC80, 0xFFFF, 0x10000, 0x10FFFF)])
print(ord(b"\xff"), ord(bytearray(b"a")))
show(chr, -1)
show(chr, 0x110000)
kind(chr, 2**40)
kind(chr, "a")
show(ord, "")
show(ord, "é€")
show(ord, 5)
