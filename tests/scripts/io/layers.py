# The buffered and text layers, over streams that are written in Python.
import gc
import io


def attempt(action, *args, **keywords):
    try:
        return action(*args, **keywords)
    except Exception as error:
        return type(error).__name__


class Raw(io.RawIOBase):
    """Reads the given pieces, and writes at most `room` bytes in all, three at a time."""

    def __init__(self, *pieces, room=100):
        self.pieces, self.written, self.room = list(pieces), [], room

    def readable(self):
        return True

    writable = readable

    def readinto(self, space):
        piece = self.pieces.pop(0) if self.pieces else b""
        if piece is not None:
            space[:len(piece)] = piece
            return len(piece)

    def write(self, data):
        count = min(len(data), 3, self.room)
        self.room -= count
        self.written.append(bytes(data[:count]))
        return count or None


reader = io.BufferedReader(Raw(b"ab", b"c\nd", None, None, b"ef", b"g"))
print(reader.peek(), reader.readline(), reader.read(3), reader.read(1))
print(reader.read1(), reader.read())
print(attempt(reader.write, b"x"), attempt(reader.seek, 0), attempt(reader.read, -2))

raw = Raw(room=4)
writer = io.BufferedWriter(raw, 4)
print(writer.write(b"abc"), raw.written)
try:
    writer.write(b"defghijklm")
except BlockingIOError as error:
    print(error.characters_written)
raw.room = 100
print(writer.detach() is raw, b"".join(raw.written), attempt(writer.flush))

raw = Raw()
io.BufferedWriter(raw).write(b"dropped")
gc.collect()
print(b"".join(raw.written), raw.closed)

both = io.BufferedRandom(io.BytesIO(b"0123456789"), 4)
print(both.read(1), both.write(b"xy"), both.tell(), both.read(2), both.seek(-1, 1), both.truncate())
print(both.raw.getvalue())

pair = io.BufferedRWPair(Raw(b"in"), raw := Raw())
print(pair.read(2), pair.write(b"out"), pair.close(), raw.written, pair.closed)

for newline in None, "", "\n", "\r", "\r\n":
    pieces = b"a\r", b"\nb\xc3", b"\xa9\r", b"\r", b"c\n"
    text = io.TextIOWrapper(io.BufferedReader(Raw(*pieces)), "utf-8", newline=newline)
    print(list(text), text.newlines)

for encoding in "utf-8", "utf-8-sig", "latin-1", "utf-16":
    text = io.TextIOWrapper(io.BytesIO("é\r\nab\rç\n".encode(encoding)), encoding)
    places = []
    while not places or places[-1][1]:
        places.append((text.tell(), text.read(1)))
    print(encoding, [text.seek(place) == place and text.read(1) == character
                     for place, character in reversed(places)], text.readline(), text.tell())

text = io.TextIOWrapper(io.BytesIO(), "ascii")
text.write("a\n")
text.reconfigure(encoding="latin-1", newline="\r\n")
text.write("é\n")
print(text.seek(0), text.buffer.getvalue(), text.read(1))
print(attempt(text.reconfigure, encoding="ascii"))
print(issubclass(io.UnsupportedOperation, OSError), issubclass(io.UnsupportedOperation, ValueError))

memory = io.StringIO()
for method in None, len:
    if method:
        memory.write = method
    print(memory.write("abc"), memory.getvalue())
