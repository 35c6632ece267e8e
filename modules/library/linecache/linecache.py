"""Lines of source files, for tracebacks and warnings. Without `io`, every line is empty, and so is
every line of a frozen module: a file that has its name need not be its source.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    _is_frozen: Any = None

__all__ = ["getline", "getlines", "clearcache", "checkcache"]

# By file name: size, time, lines and path. Programs add entries of this shape for code they make.
cache: dict[str, Any] = {}
_read: set[str] = set()


def getlines(filename: str, module_globals: Any = None) -> list[str]:
    if _is_frozen(filename):
        return []
    if filename not in cache:
        if str(filename).startswith("<") and str(filename).endswith(">"):
            return []
        try:
            with __import__("io").open(filename, encoding="utf-8-sig", errors="replace") as file:
                lines = [line.rstrip("\n") + "\n" for line in file]
        except (ImportError, AttributeError, OSError, ValueError, TypeError):
            return []
        cache[filename] = sum(map(len, lines)), None, lines, filename
        _read.add(filename)
    return cache[filename][2]


def getline(filename: str, lineno: int, module_globals: Any = None) -> str:
    lines = getlines(filename)
    return lines[lineno - 1] if 0 < lineno <= len(lines) else ""


def checkcache(filename: str | None = None) -> None:
    """Has files read again, in case they have changed."""
    for name in _read & {filename} if filename else list(_read):
        _read.discard(name)
        cache.pop(name, None)


def clearcache() -> None:
    cache.clear()
    _read.clear()


def updatecache(filename: str, module_globals: Any = None) -> list[str]:
    checkcache(filename)
    return getlines(filename)


def lazycache(filename: str, module_globals: Any) -> bool:
    """Modules have no loaders to ask for their source later."""
    return False
