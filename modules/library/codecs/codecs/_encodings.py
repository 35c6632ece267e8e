"""The standard encodings.

Each is made from a function that converts some way on from a position. That returns what it made
and where it stopped; and if it stopped at a fault, where the bad part ends and what is wrong. A
decoder's is told whether the data is final: if not, it just stops before what is cut short.
"""

from __future__ import annotations

import sys

from . import _Coder
from ._handlers import recover

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CUT_SHORT = ("unexpected end of data", "truncated data")
_NATIVE = sys.byteorder[0] + "e"


def _encoder(name: str, convert: Any, unit: int = 1) -> Any:
    def encode(text: str, errors: str | None = None) -> tuple[bytes, int]:
        pieces: list[bytes] = []
        position, errors = 0, errors or "strict"
        text = text if type(text) is str else str.__str__(text)
        while position < len(text):
            piece, position, *fault = convert(text, position, errors)
            if position == len(text) and not pieces:
                return piece, position
            pieces.append(piece)
            if fault:
                error = UnicodeEncodeError(name, text, position, *fault)
                piece, position = recover(errors, error)
                piece, _, *fault = (convert(str.__str__(piece), 0, "strict")
                                    if isinstance(piece, str) else (piece, 0))
                if fault or len(piece) % unit:
                    raise error
                pieces.append(piece)
        return b"".join(pieces), len(text)
    return encode


def _decoder(name: str, convert: Any) -> Any:
    def decode(data: Any, errors: str | None = None, final: bool = False,
               position: int = 0) -> tuple[str, int]:
        pieces: list[str] = []
        data = data if type(data) is bytes else b"".join([data])
        while position < len(data):
            before = position
            piece, position, *fault = convert(data, position, errors or "strict", final)
            if position == len(data) and not pieces:
                return piece, position
            pieces.append(piece)
            if fault:
                piece, position = recover(errors, UnicodeDecodeError(name, data, position, *fault))
                pieces.append(piece)
            elif position == before:
                break
        return "".join(pieces), position
    return decode


def _of_the_core(name: str) -> tuple[Any, Any]:
    def through(method: Any) -> Any:
        def convert(whole: Any, start: int, errors: str, final: bool = True) -> tuple[Any, ...]:
            # After a fault it takes a piece at a time, so that many do not make it quadratic.
            piece = whole[start:start + 4096] if start > 3 else whole[start:]
            try:
                return method(piece, name), start + len(piece)
            except (UnicodeEncodeError, UnicodeDecodeError) as error:
                rest = piece[error.start:error.start + 3]
                is_cut = error.reason in _CUT_SHORT or (
                    name == "utf-8" and isinstance(rest, bytes) and len(rest) == 2
                    and b"\xed\xa0" <= rest < b"\xed\xc0")
                goes_on = not final or start + len(piece) < len(whole)
                fault = () if is_cut and goes_on else (start + error.end, error.reason)
                return method(piece[:error.start], name), start + error.start, *fault
        return convert
    return _encoder(name, through(str.encode)), _decoder(name, through(bytes.decode))


def _by_coder(usual_name: str, name_in_errors: str = "", unit: int = 1) -> tuple[Any, Any]:
    coder, name = coder_of(usual_name), name_in_errors or usual_name
    return _encoder(name, coder.encode_from, unit), _decoder(name, coder.decode_from)


def _escaped(is_raw: bool) -> tuple[Any, Any]:
    simple = {} if is_raw else dict(zip(b"\n\\'\"abfnrtv", ["", *"\\'\"\a\b\f\n\r\t\v"]))
    widths = {117: 4, 85: 8} if is_raw else {117: 4, 85: 8, 120: 2}
    specials = {code: repr(chr(code))[1:-1] for code in (*range(32), 92, 127)}

    def to_escapes(text: str, start: int, errors: str) -> tuple[bytes, int]:
        if is_raw:
            return text[start:].encode("latin-1", "backslashreplace"), len(text)
        return text[start:].translate(specials).encode("ascii", "backslashreplace"), len(text)

    def from_escapes(data: bytes, start: int, errors: str, final: bool) -> tuple[Any, ...]:
        result = next_escape(data, start)
        return result[:2] if not final and result[-1] in _CUT_SHORT else result

    def next_escape(data: bytes, start: int) -> tuple[Any, ...]:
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
        data = data if type(data) is bytes else b"".join([data])
        choice, skipped = choose(data, final)
        if choice is None:
            return "", 0
        if others:
            return plain[choice][1](data, errors, final, skipped)
        # The position of a fault in UTF-8 does not count the mark.
        text, used = plain[choice][1](data[skipped:], errors, final)
        return text, skipped + used

    return encode, decode, plain, choose


def coder_of(name: str) -> Any:
    """The C that converts the encoding of this usual name, or None."""
    if name[:6] in ("utf-16", "utf-32"):
        return _Coder(int(name[4:6]) // 8, (name[7:] or _NATIVE) == "be", has_mark=not name[7:])
    latin = bytes(range(128, 256)).decode("latin-1")
    if name == "cp1252":
        return _Coder(1, upper="€\ufffe‚ƒ„…†‡ˆ‰Š‹Œ\ufffeŽ\ufffe\ufffe‘’“”•–—˜™š›œ\ufffežŸ"
                      + latin[32:])
    if name == "iso8859-15":
        return _Coder(1, upper=latin.translate(str.maketrans("¤¦¨´¸¼½¾", "€ŠšŽžŒœŸ")))
    return None


_OTHER = "be" if _NATIVE == "le" else "le"
_MAKERS: Any = {
    "utf-8 u8 utf cp65001": lambda: _of_the_core("utf-8"),
    "ascii usascii us 646": lambda: _of_the_core("ascii"),
    "iso8859-1 latin1 latin l1 8859 cp819": lambda: _of_the_core("latin-1"),
    "utf-8-sig": lambda: _with_mark("utf8"),
    "utf-16 u16": lambda: _with_mark("utf16" + _NATIVE, "utf16" + _OTHER),
    "utf-32 u32": lambda: _with_mark("utf32" + _NATIVE, "utf32" + _OTHER),
    "utf-16-le": lambda: _by_coder("utf-16-le", unit=2),
    "utf-16-be": lambda: _by_coder("utf-16-be", unit=2),
    "utf-32-le": lambda: _by_coder("utf-32-le", unit=4),
    "utf-32-be": lambda: _by_coder("utf-32-be", unit=4),
    "cp1252 windows1252": lambda: _by_coder("cp1252", "charmap"),
    "iso8859-15 latin9 l9": lambda: _by_coder("iso8859-15", "charmap"),
    "unicode-escape": lambda: _escaped(False),
    "raw-unicode-escape": lambda: _escaped(True),
}


def find(name: str) -> Any:
    """The usual name, the encoder, the decoder, and more for one that has a mark; or None."""
    for names, make in _MAKERS.items():
        if name.replace("_", "") in names.replace("-", "").split():
            return names.split()[0], *make()
    return None
