"""The % operator of bytes and bytearray."""


def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Special:
    def __bytes__(self):
        return b"special"


for make in (bytes, bytearray):
    for template, arguments in (
            (b"%s|%5b|%-5.2s|", (b"\xff", bytearray(b"b"), Special())), (b"%r %a", ("é", b"x")),
            (b"%c%c%3c", (255, b"a", bytearray(b"b"))), (b"\xff%05d %x %.1f%%", (-3, 255, 0.25)),
            (b"%(k)s", {b"k": b"v"}), (b"%s", "a"), (b"%s", 1), (b"%c", 256), (b"%c", "a"),
            (b"%y", 1), (b"plain", b"a"), (b"%s%s", b"a")):
        show(lambda: make(template) % arguments)
