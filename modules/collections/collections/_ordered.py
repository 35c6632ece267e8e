"""collections.OrderedDict. A dict keeps its order already, so this needs no links of its own."""

from __future__ import annotations

from reprlib import recursive_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()


def _update(self: Any, other: Any = (), /, **more: Any) -> None:
    """As dict.update, but through the `__setitem__` of a subclass."""
    if hasattr(other, "keys"):
        for key in other.keys():
            self[key] = other[key]
    else:
        for key, value in other:
            self[key] = value
    for key, value in more.items():
        self[key] = value


class OrderedDict(dict):  # type: ignore[type-arg]
    __init__: Any = _update
    update: Any = _update

    def move_to_end(self, key: Any, last: bool = True) -> None:
        value = dict.pop(self, key)
        if last:
            dict.__setitem__(self, key, value)
        else:
            others = dict.copy(self)
            dict.clear(self)
            dict.__setitem__(self, key, value)
            dict.update(self, others)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("dictionary is empty")
        if last:
            return dict.popitem(self)
        key = next(dict.__iter__(self))
        return key, dict.pop(self, key)

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        return dict.pop(self, key) if default is _ABSENT else dict.pop(self, key, default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def copy(self) -> Any:
        return type(self)(self)

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        return super().fromkeys(iterable, value)

    def __eq__(self, other: Any) -> Any:
        equal = dict.__eq__(self, other)
        if equal is True and isinstance(other, OrderedDict):
            return list(self) == list(other)
        return equal

    __ne__ = object.__ne__

    def __or__(self, other: Any) -> Any:
        return type(self)(self).__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(other).__ior__(self) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.items()) if self else ''})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), dict(self.__dict__) or None, None, iter(self.items())
