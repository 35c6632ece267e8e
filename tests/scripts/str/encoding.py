"""Encoding and decoding, with each error handler."""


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


handlers = ("strict", "ignore", "replace", "backslashreplace", "surrogateescape", "surrogatepass")
for encoding in ("utf-8", "ascii", "latin-1"):
    for errors in handlers + ("xmlcharrefreplace",):
        for text in ("aé€😀b", "a\udc80\udcff", "한\udc80\ud800z"):
            show(text.encode, encoding, errors)
    for errors in handlers:
        for data in (b"a\xc3\xa9", b"\xffa\xe2\x82", b"\xed\xa0\x80", b"\xf0\x9f\x98a"):
            show(data.decode, encoding, errors)

for data in (b"\xc0\x80", b"\xe0\x9f\x80", b"\xf4\x90\x80\x80", b"\xf5", b"0123456789\x80"):
    show(data.decode)
    show(bytearray(data).decode, errors="replace")

try:
    "aé€b".encode("ascii")
except UnicodeEncodeError as error:
    print(ascii((error.encoding, error.object, error.start, error.end, error.reason)))

for name in ("UTF8", "utf_8", "US-ASCII", "ISO-8859-1", "Latin_1", "utf-88", "", "nothing"):
    show("a".encode, encoding=name)
show("a".encode, "ascii", "unheard of")
show("é".encode, "ascii", "unheard of")
kind("a".encode, None)
show(str, b"\xc3\xa9", "utf-8")
show(str, bytearray(b"\xff"), errors="ignore")
show(str, b"a")
show(str, encoding="ascii")
show(str, "a", "ascii")
show(str, 1, "ascii")
