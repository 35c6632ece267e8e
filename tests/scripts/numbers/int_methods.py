# The methods and properties of int.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for n in (0, 1, -1, 255, -256, 2**64, 1 - 2**70, True):
    print(n.bit_length(), n.bit_count(), n.as_integer_ratio(), n.conjugate(), n.__index__())
    print(n.real, n.imag, n.numerator, n.denominator, n.__float__(), n.__bool__())
    print(bin(n), oct(n), hex(n))
for n in (0, 127, 128, 255, 256, -128, -129, 2**63, -(2**63), 2**72 - 1):
    for size in (1, 8, 9):
        print(attempt(n.to_bytes, size, "little"), attempt(n.to_bytes, size, signed=True))
for data in (b"", b"\x7f", b"\x80", b"\xff\0", b"\xff" * 9, bytearray(b"\x80\0\0\0\0"), [1, 2]):
    print(int.from_bytes(data), int.from_bytes(data, "little", signed=True),
          int.from_bytes(data, byteorder="big", signed=True))
print((5).to_bytes(), (0).to_bytes(0), bool.from_bytes(b"\2"))
print(attempt((1).to_bytes, -1), attempt((1).to_bytes, 1, "middle"), attempt((1).to_bytes, 0))
print(attempt(int.from_bytes, 5), attempt(int.from_bytes, "5"), attempt(hex, 1.0))
