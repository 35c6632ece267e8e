"""JSON, to and from values. The reading and the writing themselves are in C."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    _scan: Any = None
    _encode: Any = None

__all__ = ["dump", "dumps", "load", "loads", "JSONDecoder", "JSONDecodeError", "JSONEncoder"]


class JSONDecodeError(ValueError):
    __module__ = "json.decoder"

    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> Any:
        return type(self), (self.msg, self.doc, self.pos)


def _past_space(text: str, index: int) -> int:
    while index < len(text) and text[index] in " \t\n\r":
        index += 1
    return index


class JSONDecoder:
    def __init__(self, *, object_hook: Any = None, parse_float: Any = None, parse_int: Any = None,
                 parse_constant: Any = None, strict: bool = True,
                 object_pairs_hook: Any = None) -> None:
        self.object_hook, self.object_pairs_hook = object_hook, object_pairs_hook
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant, self.strict = parse_constant or float, strict

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        return _scan(self, s, idx)

    def decode(self, s: str) -> Any:
        value, end = self.raw_decode(s, _past_space(s, 0))
        if (end := _past_space(s, end)) != len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value


class JSONEncoder:
    item_separator, key_separator = ", ", ": "

    def __init__(self, *, skipkeys: bool = False, ensure_ascii: bool = True,
                 check_circular: bool = True, allow_nan: bool = True, sort_keys: bool = False,
                 indent: Any = None, separators: Any = None, default: Any = None) -> None:
        self.skipkeys, self.ensure_ascii = skipkeys, ensure_ascii
        self.check_circular = check_circular
        self.allow_nan, self.sort_keys, self.indent = allow_nan, sort_keys, indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            setattr(self, "default", default)

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return "".join(self.iterencode(o, True))

    def iterencode(self, o: Any, _one_shot: bool = False) -> Any:
        """There is only ever one piece."""
        yield _encode(self, o)


def detect_encoding(data: Any) -> str:
    """A document starts with ASCII, so its zero bytes give its encoding away."""
    for mark, name in ((b"\0\0\xfe\xff", "utf-32"), (b"\xff\xfe\0\0", "utf-32"),
                       (b"\xfe\xff", "utf-16"),
                       (b"\xff\xfe", "utf-16"), (b"\xef\xbb\xbf", "utf-8-sig"),
                       (b"\0\0", "utf-32-be"),
                       (b"\0", "utf-16-be")):
        if data.startswith(mark):
            return name
    return "utf-32-le" if data[1:4] == b"\0\0\0" else "utf-16-le" if data[1:2] == b"\0" else "utf-8"


def dumps(obj: Any, *, cls: Any = None, **options: Any) -> str:
    return (cls or JSONEncoder)(**options).encode(obj)


def dump(obj: Any, fp: Any, *, cls: Any = None, **options: Any) -> None:
    for piece in (cls or JSONEncoder)(**options).iterencode(obj):
        fp.write(piece)


def loads(s: Any, *, cls: Any = None, **options: Any) -> Any:
    if isinstance(s, (bytes, bytearray)):
        s = s.decode(detect_encoding(s), "surrogatepass")
    elif not isinstance(s, str):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    elif s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    given = {name: value for name, value in options.items() if value is not None}
    return (cls or JSONDecoder)(**given).decode(s)


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)


from . import decoder, encoder  # noqa: E402, F401
