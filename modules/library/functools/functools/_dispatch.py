"""functools.singledispatch: functions that choose their code by their first argument's class."""

from __future__ import annotations

import sys
from functools import update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_CACHED = 256  # The cache keeps classes alive.


def _distance(cls: type, base: type) -> float:
    """A virtual base comes just after the furthest real one that has it."""
    if base in cls.__mro__:
        return cls.__mro__.index(base)
    bringers = [at for at, real in enumerate(cls.__mro__) if issubclass(real, base)]
    return min(bringers[-1], len(cls.__mro__) - 2) + 0.5


def _closest(cls: type, registered: Any) -> Any:
    fitting = [base for base in registered if base in cls.__mro__ or issubclass(cls, base)]
    finest = [base for base in fitting if base is not object and not any(
        other is not base and other is not object and issubclass(other, base) for other in fitting)]
    ranked = sorted(finest or fitting, key=lambda base: _distance(cls, base))
    if len(ranked) > 1 and _distance(cls, ranked[0]) == _distance(cls, ranked[1]):
        raise RuntimeError(f"Ambiguous dispatch: {ranked[0]} or {ranked[1]}")
    return ranked[0]


def _classes_in(hint: Any) -> tuple[type, ...]:
    """A class, or the classes of a union. Anything else gives none."""
    is_union = (isinstance(hint, type(int | str))
                or repr(getattr(hint, "__origin__", None)) == "typing.Union")
    members = hint.__args__ if is_union else (hint,)
    return members if all(isinstance(member, type) for member in members) else ()


def _annotated_classes(function: Any) -> tuple[type, ...]:
    hints = getattr(function, "__annotations__", None)
    if not hints:
        raise TypeError(f"Invalid first argument to `register()`: {function!r}. Use either "
                        "`@register(some_class)` or plain `@register` on an annotated function.")
    name, hint = next(iter(hints.items()))
    if isinstance(hint, str):
        hint = __import__("typing").get_type_hints(function)[name]
    classes = _classes_in(type(None) if hint is None else hint)
    if not classes:
        fault = "not all arguments are classes" if hasattr(hint, "__args__") and (
            "Union" in repr(type(hint)) + repr(hint)) else "is not a class"
        raise TypeError(f"Invalid annotation for {name!r}. {hint!r} {fault}.")
    return classes


def singledispatch(func: Any) -> Any:
    registry: dict[type, Any] = {object: func}
    chosen: dict[type, Any] = {}
    token = None

    def dispatch(cls: type) -> Any:
        nonlocal token
        latest = sys.modules["abc"].get_cache_token() if "abc" in sys.modules else None
        if latest != token or len(chosen) > _MOST_CACHED:
            token = latest
            chosen.clear()
        found = chosen.get(cls)
        if found is None:
            found = chosen[cls] = registry[cls if cls in registry else _closest(cls, registry)]
        return found

    def register(cls: Any, func: Any = None) -> Any:
        classes = _classes_in(cls)
        if classes and func is None:
            return lambda func: register(cls, func)
        if not classes and func is not None:
            raise TypeError(f"Invalid first argument to `register()`. {cls!r} is not a class or "
                            "union type.")
        if not classes:
            classes, func = _annotated_classes(cls), cls
        registry.update(dict.fromkeys(classes, func))
        chosen.clear()
        return func

    def wrapper(*args: Any, **keywords: Any) -> Any:
        if not args:
            name = getattr(func, "__name__", "singledispatch function")
            raise TypeError(f"{name} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **keywords)

    update_wrapper(wrapper, func).__dict__.update(
        register=register, dispatch=dispatch, _clear_cache=chosen.clear,
        registry=type(type.__dict__)(registry))  # type: ignore[misc]
    return wrapper


class singledispatchmethod:
    def __init__(self, func: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.func = func
        self.dispatcher = singledispatch(func)

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        def method(first: Any, /, *args: Any, **keywords: Any) -> Any:
            chosen = self.dispatcher.dispatch(first.__class__)
            return chosen.__get__(instance, owner)(first, *args, **keywords)

        update_wrapper(method, self.func).__dict__.update(
            register=self.register, __isabstractmethod__=self.__isabstractmethod__)
        return method

    @property
    def __isabstractmethod__(self) -> bool:
        return getattr(self.func, "__isabstractmethod__", False)
