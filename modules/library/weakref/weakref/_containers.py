"""Containers that lose an entry when its key, its value or its item dies.

That can happen at any safe point, so each loop here is over a copy.
"""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, MutableSet
from weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_ABSENT = object()


def _each(table: Any) -> Iterator[Any]:
    """The keys of a dict or a set. A loop that stops at the first makes no copy."""
    for first in table:
        yield first
        yield from [key for key in list(table) if key is not first]
        break


def _living(references: Any) -> Iterator[Any]:
    for reference in _each(references):
        target = reference()
        if target is not None:
            yield target


def _remover(container: Any) -> Any:
    """A callback for the references of a container, which does not keep the container alive."""
    weak_container = ref(container)

    def remove(reference: Any) -> None:
        alive = weak_container()
        if alive is not None:
            alive._forget(reference)

    return remove


class _WeakDictionary(MutableMapping):  # type: ignore[type-arg]
    def __init__(self, other: Any = (), /, **more: Any) -> None:
        self.data: dict[Any, Any] = {}
        self._remove = _remover(self)
        self.update(other or (), **more)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"

    def keys(self) -> Any:
        return (key for key, _ in self.items())

    def values(self) -> Any:
        return (value for _, value in self.items())

    def __iter__(self) -> Any:
        return self.keys()

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return type(self)(self.items())

    __copy__ = copy

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(other).__ior__(self) if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


class KeyedRef(ref):  # type: ignore[type-arg]
    __slots__ = ("key",)
    key: Any


class WeakValueDictionary(_WeakDictionary):
    __module__ = "weakref"

    def _forget(self, reference: KeyedRef) -> None:
        if self.data.get(reference.key) is reference:
            del self.data[reference.key]

    def __getitem__(self, key: Any) -> Any:
        value = self.data[key]()
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        reference = KeyedRef(value, self._remove)
        reference.key = key
        self.data[key] = reference

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def items(self) -> Any:
        for key in _each(self.data):
            reference = self.data.get(key)
            value = reference and reference()
            if value is not None:
                yield key, value

    def popitem(self) -> tuple[Any, Any]:
        while True:
            key, reference = self.data.popitem()
            value = reference()
            if value is not None:
                return key, value

    def valuerefs(self) -> list[Any]:
        return list(self.data.values())

    def itervaluerefs(self) -> Iterator[Any]:
        return iter(self.valuerefs())

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import deepcopy
        return type(self)([(deepcopy(key, memo), value) for key, value in self.items()])


class WeakKeyDictionary(_WeakDictionary):
    __module__ = "weakref"

    def _forget(self, reference: Any) -> None:
        self.data.pop(reference, None)

    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[ref(key, self._remove)] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]

    def __contains__(self, key: Any) -> bool:
        try:
            return ref(key) in self.data
        except TypeError:
            return False

    def items(self) -> Any:
        for reference in _each(self.data):
            key, value = reference(), self.data.get(reference, _ABSENT)
            if key is not None and value is not _ABSENT:
                yield key, value

    def popitem(self) -> tuple[Any, Any]:
        while True:
            reference, value = self.data.popitem()
            key = reference()
            if key is not None:
                return key, value

    def keyrefs(self) -> list[Any]:
        return list(self.data)

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import deepcopy
        return type(self)([(key, deepcopy(value, memo)) for key, value in self.items()])


class WeakSet(MutableSet):  # type: ignore[type-arg]
    __module__ = "weakref"

    def __init__(self, data: Any = None) -> None:
        self.data: set[Any] = set()
        self._remove = _remover(self)
        self.update(data or ())

    def _forget(self, reference: Any) -> None:
        self.data.discard(reference)

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return _living(self.data)

    def __contains__(self, item: Any) -> bool:
        try:
            return ref(item) in self.data
        except TypeError:
            return False

    def __repr__(self) -> str:
        return repr(self.data)

    def add(self, item: Any) -> None:
        self.data.add(ref(item, self._remove))

    def discard(self, item: Any) -> None:
        self.data.discard(ref(item))

    def pop(self) -> Any:
        while self.data:
            item = self.data.pop()()
            if item is not None:
                return item
        raise KeyError("pop from empty WeakSet")

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return type(self)(self)

    def update(self, other: Any) -> None:
        self.__ior__(other)

    def difference_update(self, other: Any) -> None:
        self.__isub__(other)

    def intersection_update(self, other: Any) -> None:
        self.__iand__(other)

    def symmetric_difference_update(self, other: Any) -> None:
        self.__ixor__(other)

    def issubset(self, other: Any) -> bool:
        return self <= WeakSet(other)

    def issuperset(self, other: Any) -> bool:
        return self >= WeakSet(other)

    union = MutableSet.__or__
    difference = MutableSet.__sub__
    intersection = MutableSet.__and__
    symmetric_difference = MutableSet.__xor__
