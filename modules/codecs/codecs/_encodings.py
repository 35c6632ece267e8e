"""The standard encodings.

Each is made from a function that converts as far as it can from a position. That returns what it
made and where it stopped; and unless that is the end, where the bad part ends and what is wrong.
"""

from __future__ import annotations

import sys

from ._handlers import escape, recover

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CUT_SHORT = ("unexpected end of data", "truncated data")
_ORDERS: Any = {"le": "little", "be": "big"}
_NATIVE = sys.byteorder[0] + "e"


def _encoder(name: str, convert: Any, unit: int = 1) -> Any:
    def encode(text: str, errors: str | None = None) -> tuple[bytes, int]:
        pieces, position, text = [], 0, str.__str__(text)
        while position < len(text):
            piece, position, *fault = convert(text, position)
            pieces.append(piece)
            if fault:
                error = UnicodeEncodeError(name, text, position, *fault)
                piece, position = recover(errors, error)
                piece, _, *fault = convert(piece, 0) if isinstance(piece, str) else (piece, 0)
                if fault or len(piece) % unit:
                    raise error
                pieces.append(piece)
        return b"".join(pieces), len(text)
    return encode


def _decoder(name: str, convert: Any) -> Any:
    def decode(data: Any, errors: str | None = None, final: bool = False) -> tuple[str, int]:
        pieces, position, data = [], 0, b"".join([data])
        while position < len(data):
            piece, position, *fault = convert(data, position)
            pieces.append(piece)
            ahead = data[position:position + 2]
            in_surrogate = name == "utf-8" and b"\xed\xa0" <= ahead < b"\xed\xc0"
            if fault and not final and (fault[1] in _CUT_SHORT or in_surrogate
                                        and len(data) - position < 3):
                break
            if fault:
                piece, position = recover(errors, UnicodeDecodeError(name, data, position, *fault))
                pieces.append(piece)
        return "".join(pieces), position
    return decode


def _of_the_core(name: str) -> tuple[Any, Any]:
    def through(method: Any) -> Any:
        def convert(whole: Any, start: int) -> tuple[Any, ...]:
            # A piece at a time, so that many errors do not make it quadratic.
            piece = whole[start:start + 4096]
            try:
                return method(piece, name), start + len(piece)
            except (UnicodeEncodeError, UnicodeDecodeError) as error:
                is_cut = error.reason in _CUT_SHORT and start + len(piece) < len(whole)
                fault = () if is_cut else (start + error.end, error.reason)
                return method(piece[:error.start], name), start + error.start, *fault
        return convert
    return _encoder(name, through(str.encode)), _decoder(name, through(bytes.decode))


def _wide(size: int, end: str) -> tuple[Any, Any]:
    name, order = f"utf-{8 * size}-{end}", _ORDERS[end]

    def to_units(text: str, start: int) -> tuple[Any, ...]:
        data = bytearray()
        for position in range(start, len(text)):
            code = ord(text[position])
            if code >> 11 == 0x1B:
                return bytes(data), position, position + 1, "surrogates not allowed"
            if size == 2 and code > 0xFFFF:
                data += (0xD7C0 + (code >> 10)).to_bytes(2, order)
                code = 0xDC00 | code & 0x3FF
            data += code.to_bytes(size, order)
        return bytes(data), len(text)

    def from_units(data: bytes, at: int) -> tuple[Any, ...]:
        text: list[str] = []
        reason = ""
        while at + size <= len(data):
            code, length = int.from_bytes(data[at:at + size], order), size
            if size == 2 and code >> 10 == 0x36:
                if at + 4 > len(data):
                    return "".join(text), at, len(data), _CUT_SHORT[0]
                low = int.from_bytes(data[at + 2:at + 4], order)
                reason = "" if low >> 10 == 0x37 else "illegal UTF-16 surrogate"
                code, length = 0x10000 + ((code & 0x3FF) << 10 | low & 0x3FF), 4
            elif code >> 11 == 0x1B or code > 0x10FFFF:
                reason = "illegal encoding" if size == 2 else "code point not in range"
            if reason:
                return "".join(text), at, at + size, reason
            text.append(chr(code))
            at += length
        return ("".join(text), at) + ((len(data), _CUT_SHORT[1]) if at < len(data) else ())

    return _encoder(name, to_units, size), _decoder(name, from_units)


def _by_table(table: str) -> tuple[Any, Any]:
    """`table` has the character of each byte, or U+FFFE for none."""
    def through(mapping: dict[Any, Any], nothing: Any) -> Any:
        def convert(whole: Any, start: int) -> tuple[Any, ...]:
            end = start
            while end < len(whole) and whole[end] in mapping:
                end += 1
            fault = (end + 1, "character maps to <undefined>") if end < len(whole) else ()
            return nothing.join([mapping[each] for each in whole[start:end]]), end, *fault
        return convert

    characters = {byte: each for byte, each in enumerate(table) if each != "\ufffe"}
    return (_encoder("charmap",
                     through({each: bytes([byte]) for byte, each in characters.items()}, b"")),
            _decoder("charmap", through(characters, "")))


def _escaped(is_raw: bool) -> tuple[Any, Any]:
    simple = {} if is_raw else dict(zip(b"\n\\'\"abfnrtv", ["", *"\\'\"\a\b\f\n\r\t\v"]))
    widths = {117: 4, 85: 8} if is_raw else {117: 4, 85: 8, 120: 2}

    def to_escapes(text: str, start: int) -> tuple[bytes, int]:
        pieces = [each if is_raw and each <= "\xff" else repr(each)[1:-1] if each < "\x7f"
                  and not is_raw else escape(ord(each))
                  for each in text[start:]]
        return "".join(pieces).encode("latin-1"), len(text)

    def from_escapes(data: bytes, start: int) -> tuple[Any, ...]:
        at = data.find(b"\\", start)
        if at != start:
            end = len(data) if at < 0 else at
            return data[start:end].decode("latin-1"), end
        if at + 1 == len(data):
            return ("\\", at + 1) if is_raw else ("", at, at + 1, _CUT_SHORT[0])
        letter = data[at + 1]
        if letter in widths:
            digits = data[at + 2:at + 2 + widths[letter]]
            count = len(digits) - len(digits.lstrip(b"0123456789abcdefABCDEF"))
            if count < widths[letter] or int(digits, 16) > 0x10FFFF:
                is_cut = at + 2 + count == len(data) and count < widths[letter]
                return "", at, at + 2 + count, _CUT_SHORT[1] if is_cut else "bad escape"
            return chr(int(digits, 16)), at + 2 + count
        if not is_raw and letter == ord("N"):
            end = data.find(b"}", at) + 1
            try:
                return __import__("unicodedata").lookup(data[at + 3:end - 1].decode("latin-1")), end
            except KeyError:
                reason = "unknown Unicode character name" if end else _CUT_SHORT[1]
                return "", at, end or len(data), reason
        octal = b"" if is_raw else data[at + 1:at + 4]
        octal = octal[:len(octal) - len(octal.lstrip(b"01234567"))]
        if octal:
            return chr(int(octal, 8)), at + 1 + len(octal)
        return simple.get(letter, "\\" + chr(letter)), at + 2

    name = "rawunicodeescape" if is_raw else "unicodeescape"
    decode = _decoder(name, from_escapes)
    return _encoder(name, to_escapes), lambda data, errors=None, final=True: decode(
        data.encode() if isinstance(data, str) else data, errors, final)


def _with_mark(usual: str, *others: str) -> tuple[Any, ...]:
    """The decoder's state is which encoding the mark has chosen, or None."""
    plain = [find(name)[1:3] for name in (usual, *others)]
    marks = [encode("\ufeff")[0] for encode, _ in plain]

    def encode(text: str, errors: str | None = None) -> tuple[bytes, int]:
        return marks[0] + plain[0][0](text, errors)[0], len(text)

    def choose(data: bytes, final: bool) -> tuple[int | None, int]:
        for choice, mark in enumerate(marks):
            if data.startswith(mark):
                return choice, len(mark)
        return None if not final and any(mark.startswith(data) for mark in marks) else 0, 0

    def decode(data: Any, errors: str | None = None, final: bool = False) -> tuple[str, int]:
        data = b"".join([data])
        choice, skipped = choose(data, final)
        text, used = ("", 0) if choice is None else plain[choice][1](data[skipped:], errors, final)
        return text, skipped + used

    return encode, decode, plain, choose


_LATIN = "".join(map(chr, range(256)))
_WINDOWS = _LATIN[:128] + "€\ufffe‚ƒ„…†‡ˆ‰Š‹Œ\ufffeŽ\ufffe\ufffe‘’“”•–—˜™š›œ\ufffežŸ" + _LATIN[160:]
_OTHER = "be" if _NATIVE == "le" else "le"
_MAKERS: Any = {
    "utf-8 u8 utf cp65001": lambda: _of_the_core("utf-8"),
    "ascii usascii us 646": lambda: _of_the_core("ascii"),
    "iso8859-1 latin1 latin l1 8859 cp819": lambda: _of_the_core("latin-1"),
    "utf-8-sig": lambda: _with_mark("utf8"),
    "utf-16 u16": lambda: _with_mark("utf16" + _NATIVE, "utf16" + _OTHER),
    "utf-32 u32": lambda: _with_mark("utf32" + _NATIVE, "utf32" + _OTHER),
    "utf-16-le": lambda: _wide(2, "le"),
    "utf-16-be": lambda: _wide(2, "be"),
    "utf-32-le": lambda: _wide(4, "le"),
    "utf-32-be": lambda: _wide(4, "be"),
    "cp1252 windows1252": lambda: _by_table(_WINDOWS),
    "iso8859-15 latin9 l9": lambda: _by_table(
        bytes(range(256)).decode("latin-1").translate(str.maketrans("¤¦¨´¸¼½¾", "€ŠšŽžŒœŸ"))),
    "unicode-escape": lambda: _escaped(False),
    "raw-unicode-escape": lambda: _escaped(True),
}


def find(name: str) -> Any:
    """The usual name, the encoder, the decoder, and more for one that has a mark; or None."""
    for names, make in _MAKERS.items():
        if name.replace("_", "") in names.replace("-", "").split():
            return names.split()[0], *make()
    return None
