"""Bytes as ASCII in bases 16, 32, 64 and 85."""

from __future__ import annotations

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_B32, _B32HEX = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", b"0123456789ABCDEFGHIJKLMNOPQRSTUV"
_A85 = bytes(range(33, 118))
_B85 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
MAXLINESIZE, MAXBINSIZE = 76, 57


def _bytes(data: Any) -> bytes:
    return b"".join([data])


def _ascii(data: Any) -> bytes:
    if isinstance(data, str) and not data.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return data.encode() if isinstance(data, str) else _bytes(data)


def b64encode(s: Any, altchars: Any = None) -> bytes:
    text = binascii.b2a_base64(s, newline=False)
    return text if altchars is None else text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s: Any, altchars: Any = None, validate: bool = False) -> bytes:
    text = _ascii(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_ascii(altchars), b"+/"))
    return binascii.a2b_base64(text, strict_mode=validate)


standard_b64encode, standard_b64decode = b64encode, b64decode


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(s, b"-_")


def encodebytes(s: Any) -> bytes:
    data = _bytes(s)
    return b"".join([binascii.b2a_base64(data[at:at + MAXBINSIZE])
                     for at in range(0, len(data), MAXBINSIZE)])


def decodebytes(s: Any) -> bytes:
    return binascii.a2b_base64(_bytes(s))


def encode(input: Any, output: Any) -> None:
    output.write(encodebytes(input.read()))


def decode(input: Any, output: Any) -> None:
    while line := input.readline():
        output.write(binascii.a2b_base64(line))


def b16encode(s: Any) -> bytes:
    return binascii.hexlify(s).upper()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    if not casefold and _ascii(s) != _ascii(s).upper():
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(s)


def _groups(data: bytes, size: int, alphabet: bytes, width: int) -> list[bytes]:
    """Each `size` bytes, padded with zeros, as a number of `width` digits."""
    base = len(alphabet)
    weights = [base ** place for place in reversed(range(width))]
    numbers = [int.from_bytes(data[at:at + size].ljust(size, b"\0"))
               for at in range(0, len(data), size)]
    return [bytes([alphabet[number // weight % base] for weight in weights]) for number in numbers]


def _ungroup(text: bytes, width: int, alphabet: bytes, size: int, filler: bytes,
             error: Any) -> bytes:
    data = bytearray()
    for at in range(0, len(text), width):
        number = 0
        for digit in text[at:at + width].ljust(width, filler):
            if digit not in alphabet:
                raise error(f"Non-base{len(alphabet)} digit found")
            number = number * len(alphabet) + alphabet.index(digit)
        if number >> 8 * size:
            raise error(f"base{len(alphabet)} overflow in hunk starting at byte {at}")
        data += number.to_bytes(size)
    return bytes(data)


def _encode32(data: bytes, alphabet: bytes) -> bytes:
    text = b"".join(_groups(data, 5, alphabet, 8))
    return text[:(len(data) * 8 + 4) // 5].ljust(len(text), b"=")


def _decode32(text: bytes, alphabet: bytes, casefold: bool) -> bytes:
    digits = (text.upper() if casefold else text).rstrip(b"=")
    if len(text) % 8 or len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    return _ungroup(digits, 8, alphabet, 5, alphabet[:1], binascii.Error)[:len(digits) * 5 // 8]


def b32encode(s: Any) -> bytes:
    return _encode32(_bytes(s), _B32)


def b32decode(s: Any, casefold: bool = False, map01: Any = None) -> bytes:
    table = None if map01 is None else bytes.maketrans(b"01", b"O" + _ascii(map01))
    return _decode32(_ascii(s).translate(table), _B32, casefold)


def b32hexencode(s: Any) -> bytes:
    return _encode32(_bytes(s), _B32HEX)


def b32hexdecode(s: Any, casefold: bool = False) -> bytes:
    return _decode32(_ascii(s), _B32HEX, casefold)


def _encode85(data: bytes, alphabet: bytes, pad: bool, short: dict[bytes, bytes]) -> bytes:
    groups = _groups(data, 4, alphabet, 5)
    if len(data) % 4 and not pad:
        groups[-1] = groups[-1][:len(data) % 4 + 1]
    return b"".join([short.get(group, group) for group in groups])


def _decode85(text: bytes, alphabet: bytes) -> bytes:
    return _ungroup(text, 5, alphabet, 4, alphabet[-1:], ValueError)[:len(text) * 4 // 5]


def b85encode(b: Any, pad: bool = False) -> bytes:
    return _encode85(_bytes(b), _B85, pad, {})


def b85decode(b: Any) -> bytes:
    return _decode85(_ascii(b), _B85)


def _short_forms(foldspaces: bool) -> dict[bytes, bytes]:
    return {b"!!!!!": b"z", b"+<VdL": b"y"} if foldspaces else {b"!!!!!": b"z"}


def a85encode(b: Any, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False,
              adobe: bool = False) -> bytes:
    text = b"<~" * adobe + _encode85(_bytes(b), _A85, pad, _short_forms(foldspaces))
    if wrapcol:
        width = max(wrapcol, 1 + adobe)
        lines = [text[at:at + width] for at in range(0, len(text), width)]
        text = b"\n".join(lines) + b"\n" * (adobe and len(lines[-1]) + 2 > width)
    return text + b"~>" * adobe


def a85decode(b: Any, *, foldspaces: bool = False, adobe: bool = False,
              ignorechars: bytes = b" \t\n\r\v") -> bytes:
    text = _ascii(b)
    if adobe and not text.endswith(b"~>"):
        raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
    text = (text[:-2].removeprefix(b"<~") if adobe else text).translate(None, ignorechars)
    for group, letter in _short_forms(foldspaces).items():
        if any(len(run.translate(None, b"yz")) % 5 for run in text.split(letter)[:-1]):
            raise ValueError(f"{letter.decode()} inside Ascii85 5-tuple")
        text = text.replace(letter, group)
    return _decode85(text, _A85)


__all__ = [name for name in list(globals()) if "code" in name and name[0] != "_"]
