import io


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


stream = io.BytesIO(b"one\ntwo\n")
print(stream.read(2), stream.readline(), stream.tell(), stream.write(b"TW"), stream.read())
print(stream.seek(2, 2), stream.read(), stream.write(b"!"), stream.getvalue())
print(stream.truncate(3), stream.tell(), stream.write(b"?"), stream.getvalue(), stream.seek(-99, 1))
buffer = bytearray(2)
print(stream.readinto(buffer), buffer, list(stream), io.BytesIO().getvalue())
attempt(stream.write, "text")
attempt(stream.seek, -1)
attempt(stream.truncate, -1)
attempt(stream.fileno)

stream = io.StringIO("añb€\n😀z")
print(stream.read(2), stream.tell(), repr(stream.readline()), stream.read(1), stream.seek(1))
print(stream.write("n€"), repr(stream.getvalue()), stream.read(1), stream.seek(9))
print(stream.write("é"), repr(stream.getvalue()), stream.seek(3), stream.read(1))
print(stream.truncate(2), stream.tell(), stream.write("x"), repr(stream.getvalue()))
print(stream.seek(0), stream.readline(2), stream.seek(0, 2))
attempt(stream.write, b"bytes")
attempt(stream.seek, 1, 1)
attempt(io.StringIO, 5)
print(ascii(io.StringIO("\ud800").read()))

with io.StringIO() as stream:
    for number in range(50):
        print(number, end="é", file=stream)
    print(stream.getvalue()[-9:], stream.tell(), stream.closed)
print(stream.closed)
attempt(stream.getvalue)
attempt(stream.write, "x")


class Shouting(io.StringIO):
    def __init__(self, suffix):
        super().__init__()
        self.suffix = suffix

    def write(self, text):
        return super().write(text.upper() + self.suffix)


stream = Shouting("!")
stream.writelines(["a", "b"])
print(stream.getvalue())
