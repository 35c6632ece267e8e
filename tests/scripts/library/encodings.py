# UTF-16, UTF-32 and the encodings of one byte: whole, in pieces, and with faults.
import codecs

WIDE = "utf-16 utf-16-le UTF_16_BE utf-32 utf-32le utf-32-be".split()
TEXT = "plain " * 7 + "é€😀" + "x" * 70 + "日本語" * 30 + "\0\x7f\x80\u0100" * 5 + "y" * 33


def attempt(convert, *arguments):
    try:
        return ascii(convert(*arguments))
    except (UnicodeEncodeError, UnicodeDecodeError) as error:
        return type(error).__name__, error.start, error.end, error.reason
    except UnicodeError as error:
        return str(error)


def in_pieces(data, name, size, errors="strict"):
    decoder = codecs.getincrementaldecoder(name)(errors)
    pieces = [decoder.decode(data[at:at + size]) for at in range(0, len(data), size)]
    return "".join(pieces) + decoder.decode(b"", True)


for name in WIDE:
    for _ in "first", "remembered":
        data = TEXT.encode(name)
        print(name, len(data), sum(data[::3]), data[:10], data.decode(name) == TEXT)
    print(in_pieces(data[:220], name, 7, "ignore") == data[:220].decode(name, "ignore"),
          "".encode(name), str(bytearray(data), name) == TEXT)
    for errors in "strict", "replace", "ignore", "surrogatepass", "backslashreplace":
        print(attempt("a\udc80b".encode, name, errors), attempt(data[:11].decode, name, errors))

for data, name in ((b"\xff\xfea\0\0\xdcb\0", "utf-16"), (b"\xfe\xff\0a\xd8\0\0b", "utf-16"),
                   (b"a\0\0\xd8", "utf-16-le"), (b"a\0\0\xd8b", "utf-16-le"),
                   (b"\0\0\x11\0a\0\0\0", "utf-32-le"), (b"\0\0\xd8\0", "utf-32-be"),
                   (b"a\x81\x80\x9d", "cp1252"), (b"\xa4\xbd", "latin9")):
    print([attempt(data.decode, name, errors) for errors in ("strict", "replace", "ignore")],
          attempt(in_pieces, data, name, 1, "replace"))
for errors in "strict", "replace", "ignore", "xmlcharrefreplace":
    print(attempt("é€日本\ufffe¤".encode, "cp1252", errors), attempt("é€¤".encode, "l9", errors))
print(attempt(in_pieces, b"a\0b\0", "utf-16", 1), attempt(b"\xef\xbb\xbfa\xff".decode, "utf-8-sig"),
      attempt(b"\xdc\xac\0y".decode, "utf-16-be", "surrogateescape"))
every = bytes(range(256)).decode("latin-1")
print(every.encode("latin-1") == bytes(range(256)), attempt("aÿĀā".encode, "latin-1"),
      "éĀé".encode("latin-1", "replace"))
print([(every[::7] + "\\'\n€😀").encode(name) for name in ("unicode_escape", "raw_unicode_escape")])

# A fault, and then more than is converted at a time.
long = "\udc80" + "a😀" * 400 + "\udc81"
data = long.encode("utf-16-be", "surrogatepass")
print(len(data), data.decode("utf-16-be", "surrogatepass") == long)
