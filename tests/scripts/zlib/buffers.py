# Not on a board: it needs zlib.
import zlib


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


text = b"the quick brown fox " * 500
print(zlib.decompress(bytes.fromhex("789ccb48cdc9c90700062c0215")))
for level in (-1, 0, 1, 9):
    packed = zlib.compress(text, level)
    print(level, len(packed) < 200, zlib.decompress(packed, bufsize=1) == text)
for wbits in (9, 15, -15, 31):
    print(zlib.decompress(zlib.compress(bytearray(text), wbits=wbits), wbits) == text)
print(zlib.decompress(zlib.compress(b"")), zlib.decompress(zlib.compress(b"x") + b"after"))
large = bytes(range(256)) * 9000
print(zlib.decompress(zlib.compress(large, 0)) == large)

for broken in (b"", b"not zlib", packed[:-5], packed[:-1] + b"?"):
    try:
        zlib.decompress(broken)
    except zlib.error as error:
        print(error)
attempt(zlib.compress, "text")
attempt(zlib.compress, b"", 10)
attempt(zlib.compress, b"", 2**40)
attempt(zlib.decompress, packed, 3)
attempt(zlib.decompress, packed, bufsize=-1)

for checksum in (zlib.crc32, zlib.adler32):
    print(checksum(b""), checksum(b"123456789"), checksum(b"6789", checksum(b"12345")),
          checksum(bytearray(), 7), checksum(b"x", -1))
print(zlib.MAX_WBITS, zlib.DEFLATED, zlib.Z_BEST_SPEED, zlib.Z_FINISH, zlib.error)
