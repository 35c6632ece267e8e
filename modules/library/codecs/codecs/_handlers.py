"""What to do about text that cannot be encoded, and bytes that cannot be decoded."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS: Any = UnicodeError


def _is_decoding(error: Any) -> bool:
    if not isinstance(error, (UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError)):
        raise TypeError(f"don't know how to handle {type(error).__name__} in error callback")
    return isinstance(error, UnicodeDecodeError)


def escape(code: int) -> str:
    return (
        f"\\x{code:02x}"
        if code < 0x100
        else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
    )


def _name(code: int) -> str:
    name = __import__("unicodedata").name(chr(code), None)
    return f"\\N{{{name}}}" if name else escape(code)


def _each(convert: Any, takes_bytes: bool = True) -> Any:
    def handle(error: Any) -> tuple[str, int]:
        bad = error.object[error.start:error.end] if isinstance(error, _KINDS) else ""
        if _is_decoding(error) and not takes_bytes:
            raise TypeError("don't know how to handle UnicodeDecodeError in error callback")
        return "".join(map(convert, map(ord, bad) if isinstance(bad, str) else bad)), error.end
    return handle


def _strict(error: Any) -> Any:
    raise error


def _replace(error: Any) -> tuple[str, int]:
    mark = "?" if isinstance(error, UnicodeEncodeError) else "\ufffd"
    return mark * (1 if _is_decoding(error) else error.end - error.start), error.end


def _surrogate_escape(error: Any) -> tuple[Any, int]:
    is_decoding, bad = _is_decoding(error), error.object[error.start:error.end]
    if is_decoding and bad[0] >= 0x80:
        count = next((at for at, byte in enumerate(bad) if byte < 0x80), len(bad))
        return "".join([chr(0xDC00 + byte) for byte in bad[:count]]), error.start + count
    if is_decoding or not all("\udc80" <= each <= "\udcff" for each in bad):
        raise error
    return bad.encode("ascii", "surrogateescape"), error.end


def _surrogate_pass(error: Any) -> tuple[Any, int]:
    size = {"utf-8": 3, "utf-16": 2, "utf-32": 4}.get(error.encoding[:6])
    order: Any = "big" if error.encoding.endswith("be") else "little"
    if size and not _is_decoding(error):
        bad = error.object[error.start:error.end]
        return (bad.encode("utf-8", "surrogatepass") if size == 3 else
                b"".join([ord(each).to_bytes(size, order) for each in bad])), error.end
    unit = error.object[error.start:error.start + (size or 0)]
    if size == 3 == len(unit) and unit[0] == 0xED and unit[1] >> 5 == 5 and unit[2] >> 6 == 2:
        return unit.decode("utf-8", "surrogatepass"), error.start + 3
    if size not in (2, 4) or len(unit) != size or int.from_bytes(unit, order) >> 11 != 0x1B:
        raise error
    return chr(int.from_bytes(unit, order)), error.start + len(unit)


HANDLERS = {"strict": _strict, "ignore": _each(lambda code: ""), "replace": _replace,
            "backslashreplace": _each(escape), "namereplace": _each(_name, False),
            "xmlcharrefreplace": _each("&#{};".format, False), "surrogateescape": _surrogate_escape,
            "surrogatepass": _surrogate_pass}


def register_error(errors: str, handler: Any, /) -> None:
    if not callable(handler):
        raise TypeError("handler must be callable")
    HANDLERS["" + errors] = handler


def lookup_error(name: str, /) -> Any:
    if "" + name not in HANDLERS:
        raise LookupError(f"unknown error handler name {name!r}")
    return HANDLERS[name]


def recover(errors: str | None, error: Any) -> tuple[Any, int]:
    """What stands in for the bad part, and where to go on from."""
    result = lookup_error(errors or "strict")(error)
    kinds = str if _is_decoding(error) else (str, bytes)
    if not (isinstance(result, tuple) and len(result) == 2
            and isinstance(result[0], kinds)):  # type: ignore
        raise TypeError("an error handler must return a (str, int) tuple")
    position = result[1] + len(error.object) * (result[1] < 0)
    if not 0 <= position <= len(error.object):
        raise IndexError(f"position {position} from error handler out of bounds")
    return result[0], position
