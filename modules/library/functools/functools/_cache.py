"""functools.lru_cache. Its results are kept by cache.c."""

from __future__ import annotations

from functools import _Results, update_wrapper  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
    results = _Results(-1 if maxsize is None else maxsize, typed)

    def wrapper(*args: Any, **keywords: Any) -> Any:
        result = results.fetch(args, keywords)
        if result is results:
            return results.store(args, keywords, function(*args, **keywords))
        return result

    update_wrapper(wrapper, function).__dict__.update(
        cache_clear=results.reset,
        cache_info=lambda: CacheInfo(*results.figures()),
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
