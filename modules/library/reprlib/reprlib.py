"""A guard for the `__repr__` of a container that may hold itself."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Printer = Callable[[Any], str]

__all__ = ["recursive_repr"]

_printing: list[tuple[int, Printer]] = []


def recursive_repr(fillvalue: str = "...") -> Callable[[Printer], Printer]:
    """Has a `__repr__` give `fillvalue` for an object that it is already printing."""
    def decorate(printer: Printer) -> Printer:
        def guarded(self: Any) -> str:
            job = id(self), printer
            if job in _printing:
                return fillvalue
            _printing.append(job)
            try:
                return printer(self)
            finally:
                _printing.pop()

        for name in "__module__", "__doc__", "__name__", "__qualname__", "__annotations__":
            if hasattr(printer, name):
                setattr(guarded, name, getattr(printer, name))
        return guarded
    return decorate
