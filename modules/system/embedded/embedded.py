"""The data files that a product's manifests embed(). Their bytes are constants, and stay in ROM."""

from __future__ import annotations

_ENOENT = 2  # on every target, and not worth linking `errno` for

_FILES: dict[str, bytes] = {}  # The build binds it again, after the last line here.


def names() -> list[str]:
    return list(_FILES)


def read(name: str) -> bytes:
    """The file itself, not a copy. A memoryview takes a part of it without one."""
    if name not in _FILES:
        raise OSError(_ENOENT, "No such embedded file", name)
    return _FILES[name]
