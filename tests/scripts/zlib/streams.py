# Not on a board: it needs zlib.
import zlib


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


text = b"".join(b"line %d\n" % number for number in range(300))
packer = zlib.compressobj(9)
first = packer.compress(text[:100]) + packer.flush(zlib.Z_SYNC_FLUSH)
packed = first + packer.compress(text[100:]) + packer.compress(b"") + packer.flush()
print(zlib.decompress(packed) == text, zlib.decompressobj().decompress(first) == text[:100])
attempt(packer.compress, b"late")

unpacker = zlib.decompressobj()
parts = [unpacker.decompress(packed[i:i + 50]) for i in range(0, len(packed), 50)]
print(b"".join(parts) == text, unpacker.eof, unpacker.unused_data)
print(unpacker.decompress(b"more"), unpacker.unused_data, unpacker.flush())

unpacker = zlib.decompressobj()
start = unpacker.decompress(packed + b"tail", 10)
print(start, unpacker.eof, len(unpacker.unconsumed_tail) > 0)
print(start + unpacker.flush() == text, unpacker.eof, unpacker.unused_data)

attempt(zlib.decompressobj().decompress, b"not zlib")
attempt(zlib.decompressobj().decompress, packed, -1)
attempt(zlib.compressobj, 99)
attempt(zlib.decompressobj, 3)
