# A stream in memory shares the bytes that it starts with, or hands out, until it is written to.
import io

start = bytes(range(65, 75))
stream = io.BytesIO(start)
print(stream.getvalue() is start, stream.read(3), stream.write(b"xy"), stream.getvalue(), start)

first = stream.getvalue()
print(stream.getvalue() is first, stream.write(b"z"), first, stream.getvalue())

stream = io.BytesIO(start)
print(stream.truncate(4), stream.getvalue(), stream.seek(6), stream.write(b"!"), stream.getvalue())

stream = io.BytesIO(start)
with stream.getbuffer() as view:
    view[0] = 48
    seen = stream.getvalue()
    view[1] = 49
    print(start, seen, stream.getvalue(), stream.read())

text = "aé€" * 1000
stream = io.StringIO(text)
for position in 2000, 5, 2999, 1501, 3000, 700, 0:
    print(stream.seek(position), ascii(stream.read(4)), stream.tell())
seen = stream.getvalue()
stream.seek(1000)
stream.write("-" * 1500)
print(seen == text, stream.getvalue() == text[:1000] + "-" * 1500 + text[2500:])
for position in 2300, 255, 1023, 2815:
    stream.seek(position)
    stream.write("éa")
    print(stream.seek(2900), ascii(stream.read(2)), stream.seek(1024), ascii(stream.read(2)))
print(stream.truncate(2600), stream.seek(400), ascii(stream.read(3)), len(stream.getvalue()))
