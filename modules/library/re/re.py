"""Regular expressions."""

from __future__ import annotations

__all__ = """match fullmatch search sub subn split findall finditer compile purge escape error
    Pattern Match A I L M S X U ASCII IGNORECASE LOCALE MULTILINE DOTALL VERBOSE UNICODE NOFLAG
    RegexFlag""".split()

_NAMES = ((256, "ASCII"), (2, "IGNORECASE"), (4, "LOCALE"), (32, "UNICODE"), (8, "MULTILINE"),
          (16, "DOTALL"), (64, "VERBOSE"))
_ALL = 0x17E


class error(Exception):
    """A fault in a pattern or a template, and where it is."""

    def __init__(self, msg: str, pattern: str | bytes | None = None,
                 pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            text = pattern if isinstance(pattern, str) else str(pattern, "latin-1")
            lines = text[:pos].split("\n")
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            msg += f" at position {pos}"
            if "\n" in text:
                msg += f" (line {self.lineno}, column {self.colno})"
        super().__init__(msg)


class RegexFlag(int):
    """An int that shows its flags by name. It is no enum, so that `re` does not link `enum`."""

    __slots__ = ()

    @property
    def value(self) -> int:
        return int(self)

    @property
    def name(self) -> str:
        return repr(self).replace("re.", "")

    def __repr__(self) -> str:
        parts = ["re." + name for bit, name in _NAMES if bit in self]
        if unknown := int(self) & ~_ALL:
            parts.append(hex(unknown))
        return "|".join(parts) or "re.NOFLAG"

    def __contains__(self, other: int) -> bool:
        return int(self) & other == other

    def __or__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) | int(other)) if isinstance(other, int) else NotImplemented

    def __and__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) & int(other)) if isinstance(other, int) else NotImplemented

    def __xor__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) ^ int(other)) if isinstance(other, int) else NotImplemented

    def __invert__(self) -> RegexFlag:
        return self ^ _ALL

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__


NOFLAG = RegexFlag(0)
A = ASCII = RegexFlag(256)
I = IGNORECASE = RegexFlag(2)  # noqa: E741
L = LOCALE = RegexFlag(4)
U = UNICODE = RegexFlag(32)
M = MULTILINE = RegexFlag(8)
S = DOTALL = RegexFlag(16)
X = VERBOSE = RegexFlag(64)
