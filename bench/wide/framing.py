"""Byte-level codecs: byte stuffing, variable-length integers and packed headers."""

import struct


def stuff(data):
    out = bytearray()
    for byte in data:
        if byte in (0x7D, 0x7E):
            out.append(0x7D)
            byte ^= 0x20
        out.append(byte)
    return bytes(out)


def unstuff(data):
    out, i = bytearray(len(data)), 0
    size = 0
    while i < len(data):
        byte = data[i]
        if byte == 0x7D:
            i += 1
            byte = data[i] ^ 0x20
        out[size] = byte
        size += 1
        i += 1
    return out[:size]


def varint(number):
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    out.append(number)
    return out


def main():
    total = 0
    for n in range(25000):
        payload = b"".join([varint(n * k * 125) for k in range(1, 5)])
        frame = unstuff(stuff(struct.pack(">HBI", n, len(payload), n * 32126) + payload))
        number, size, stamp = struct.unpack_from(">HBI", frame)
        total += number + size + stamp % 7 + int.from_bytes(frame[-2:], "little")
    print(total)


main()
