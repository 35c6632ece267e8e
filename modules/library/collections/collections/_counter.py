"""collections.Counter: a dict of tallies, which is also a multiset."""

from __future__ import annotations

from collections import _count_elements  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_mapping(value: Any) -> bool:
    return hasattr(value, "keys") and hasattr(value, "items")


def _combine(left: Any, right: Any, operation: Any) -> Any:
    if not isinstance(right, Counter):
        return NotImplemented
    counts = [(key, operation(left[key], right[key])) for key in {**left, **right}]
    return Counter({key: count for key, count in counts if count > 0})


def _combine_into(left: Any, right: Any, operation: Any) -> Any:
    for key, count in list(right.items()):
        left[key] = operation(left[key], count)
    for key in [key for key, count in left.items() if not count > 0]:
        del left[key]
    return left


def _everywhere(left: Any, right: Any, relation: Any) -> Any:
    if not isinstance(right, Counter):
        return NotImplemented
    return all(relation(left[key], right[key]) for side in (left, right) for key in side)


class Counter(dict):  # type: ignore[type-arg]
    def __init__(self, iterable: Any = None, /, **counts: Any) -> None:
        self.update(iterable, **counts)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        if key in self:
            super().__delitem__(key)

    def update(self, iterable: Any = None, /, **counts: Any) -> None:
        for source in iterable, counts:
            if source is None:
                pass
            elif not _is_mapping(source):
                _count_elements(self, source)
            elif self:
                for key, count in source.items():
                    self[key] = count + self.get(key, 0)
            else:
                super().update(source)

    def subtract(self, iterable: Any = None, /, **counts: Any) -> None:
        for source in () if iterable is None else iterable, counts:
            for key, count in source.items() if _is_mapping(source) else ((k, 1) for k in source):
                self[key] = self.get(key, 0) - count

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[:max(n, 0)]

    def elements(self) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def copy(self) -> Any:
        return type(self)(self)

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError("Counter.fromkeys() is undefined: use Counter(iterable)")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:  # The counts have no order.
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"

    def __eq__(self, other: Any) -> Any:
        return _everywhere(self, other, lambda a, b: a == b)

    __ne__ = object.__ne__

    def __le__(self, other: Any) -> Any:
        return _everywhere(self, other, lambda a, b: a <= b)

    def __ge__(self, other: Any) -> Any:
        return _everywhere(self, other, lambda a, b: a >= b)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def __add__(self, other: Any) -> Any:
        return _combine(self, other, lambda a, b: a + b)

    def __sub__(self, other: Any) -> Any:
        return _combine(self, other, lambda a, b: a - b)

    def __or__(self, other: Any) -> Any:
        return _combine(self, other, max)

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        counts = [(key, min(count, other[key])) for key, count in self.items()]
        return Counter({key: count for key, count in counts if count > 0})

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    def __iadd__(self, other: Any) -> Any:
        return _combine_into(self, other, lambda a, b: a + b)

    def __isub__(self, other: Any) -> Any:
        return _combine_into(self, other, lambda a, b: a - b)

    def __ior__(self, other: Any) -> Any:
        return _combine_into(self, other, max)

    def __iand__(self, other: Any) -> Any:
        return _combine_into(self, {key: other[key] for key in self}, min)
