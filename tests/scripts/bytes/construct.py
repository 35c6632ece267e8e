"""Making bytes and bytearrays."""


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


class Special:
    def __init__(self, result):
        self.result = result

    def __bytes__(self):
        return self.result


for make in (bytes, bytearray):
    for args in ((), (3,), (True,), (b"ab",), (bytearray(b"c"),), ([0, 255],), (range(3),),
                 (iter((1, 2)),), ("é", "utf-8"), ("é", "ascii", "replace"), ("a",), (-1,),
                 (b"a", "ascii"), (1.5,), (["a"],), (Special(b"x"),), (Special("x"),)):
        show(make, *args)
    show(make, source="a", encoding="ascii")
    show(make, errors="strict")
    kind(make, [256])
    kind(make, [-1])
    kind(make, 10**30)
    for text in ("", "00fF", " 61 62\n", "6", "6 1", "6g", "61é"):
        show(make.fromhex, text)
    kind(make.fromhex, b"61")
    data = make(b"\x01\x02\xab\xcd\xef")
    print(data.hex(), [data.hex(":", size) for size in (1, 2, -2, 0, 5)], data.hex(sep=b"-"))
    show(data.hex, "ab")
    show(make().hex, ":")
    for content in (b"", b"'", b'"', b"'\"", b"\\\n\t\r\0\x7f\xff"):
        print(repr(make(content)), str(make(content)))
