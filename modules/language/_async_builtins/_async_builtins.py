"""aiter() and anext()."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()


def aiter(async_iterable: Any, /) -> Any:
    kind = type(async_iterable)
    if not hasattr(kind, "__aiter__"):
        raise TypeError(f"{kind.__name__!r} object is not an async iterable")
    iterator = kind.__aiter__(async_iterable)
    if not hasattr(type(iterator), "__anext__"):
        raise TypeError(f"aiter() returned not an async iterator of type "
                        f"{type(iterator).__name__!r}")
    return iterator


async def _or_else(step: Any, default: Any) -> Any:
    try:
        return await step
    except StopAsyncIteration:
        return default


def anext(async_iterator: Any, default: Any = _ABSENT, /) -> Any:
    kind = type(async_iterator)
    if not hasattr(kind, "__anext__"):
        raise TypeError(f"{kind.__name__!r} object is not an async iterator")
    step = kind.__anext__(async_iterator)
    return step if default is _ABSENT else _or_else(step, default)
