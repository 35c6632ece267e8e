import io


class Counter(io.RawIOBase):
    """Gives three bytes at a time."""

    def __init__(self, data):
        self.data = data

    def readable(self):
        return True

    def readinto(self, space):
        piece, self.data = self.data[:min(3, len(space))], self.data[min(3, len(space)):]
        space[:len(piece)] = piece
        return len(piece)


print(Counter(b"ab\ncdef").readline(), Counter(b"abcdefg").read())
with io.BufferedReader(Counter(b"first\nsecond\nthird")) as reader:
    print(reader.read(2), reader.readline(), list(reader))
print(reader.closed)
for newline in None, "", "\r\n":
    data = "é\r\nb\rc\nd".encode()
    print(list(io.TextIOWrapper(io.BufferedReader(Counter(data)), "utf-8", newline=newline)))

below = io.BytesIO()
text = io.TextIOWrapper(below, "utf-16", newline="\r\n")
text.write("one\ntwo\n")
text.seek(0)
first, place = text.readline(), text.tell()
print(repr(first), repr(text.read()), text.seek(place) == place, repr(text.read()))
print(text.detach().getvalue(), isinstance(io.StringIO(), io.TextIOBase))
with below.getbuffer() as view:
    view[2] = 79
    try:
        below.write(b"more")
    except BufferError:
        print(below.getvalue()[:4])
try:
    io.IOBase.__new__(io.BytesIO).read()
except TypeError:
    print("not safe")
