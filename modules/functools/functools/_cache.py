"""functools.lru_cache. The dict's own order is that of use, with the least recent first."""

from __future__ import annotations

from functools import update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()


class CacheInfo(tuple):  # type: ignore[type-arg]
    """Written out, so that a product with a cache need not link `collections`."""

    __slots__ = ()
    _fields = ("hits", "misses", "maxsize", "currsize")
    hits, misses, maxsize, currsize = [property(lambda self, i=i: self[i])  # type: ignore
                                       for i in range(4)]

    def __new__(cls, hits: int, misses: int, maxsize: int | None, currsize: int) -> Any:
        return super().__new__(cls, (hits, misses, maxsize, currsize))  # type: ignore[arg-type]

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self))

    def __repr__(self) -> str:
        return "CacheInfo(hits=%r, misses=%r, maxsize=%r, currsize=%r)" % self


_CacheInfo = CacheInfo


def _remembering(function: Any, maxsize: int | None, typed: bool) -> Any:
    results: dict[Any, Any] = {}
    hits = misses = 0

    def wrapper(*args: Any, **keywords: Any) -> Any:
        nonlocal hits, misses
        key = (*args, _ABSENT, *keywords.items()) if keywords else args
        if typed:
            key += (*map(type, args), *map(type, keywords.values()))
        if maxsize is None:
            result = results.get(key, _ABSENT)
        else:
            result = results.pop(key, _ABSENT) if maxsize else _ABSENT
        if result is not _ABSENT:
            hits += 1
            if maxsize:
                results[key] = result
            return result
        misses += 1
        result = function(*args, **keywords)
        if maxsize != 0:
            results[key] = result
            if maxsize and len(results) > maxsize:
                results.pop(next(iter(results)), None)
        return result

    def cache_clear() -> None:
        nonlocal hits, misses
        hits = misses = 0
        results.clear()

    update_wrapper(wrapper, function).__dict__.update(
        cache_clear=cache_clear,
        cache_info=lambda: CacheInfo(hits, misses, maxsize, len(results)),
        cache_parameters=lambda: {"maxsize": maxsize, "typed": typed})
    return wrapper


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if isinstance(maxsize, int):
        maxsize = max(maxsize, 0)
    elif callable(maxsize):
        return _remembering(maxsize, 128, typed)
    elif maxsize is not None:
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda function: _remembering(function, maxsize, typed)


def cache(user_function: Any, /) -> Any:
    return _remembering(user_function, None, False)
