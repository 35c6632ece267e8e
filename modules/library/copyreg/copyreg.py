"""Recipes from which `copy` rebuilds objects, in the form that `__reduce__` returns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["pickle", "dispatch_table"]

dispatch_table: dict[type, Any] = {}


def pickle(ob_type: type, pickle_function: Any, constructor_ob: Any = None) -> None:
    if not callable(pickle_function):
        raise TypeError("reduction functions must be callable")
    dispatch_table[ob_type] = pickle_function


def __newobj__(cls: Any, *args: Any) -> Any:
    return cls.__new__(cls, *args)


def __newobj_ex__(cls: Any, args: Any, keywords: Any) -> Any:
    return cls.__new__(cls, *args, **keywords)


def _slot_values(original: Any) -> dict[str, Any]:
    return {name: getattr(original, name)
            for base in type(original).__mro__[:-1] if "__slots__" in base.__dict__
            for name, member in base.__dict__.items()
            if type(member).__name__ == "member_descriptor" and hasattr(original, name)}


def _state(original: Any) -> Any:
    """object.__getstate__()"""
    attributes, slots = getattr(original, "__dict__", None) or None, _slot_values(original)
    return (attributes, slots) if slots else attributes


def _exception_recipe(error: Any) -> tuple[Any, ...]:
    args, state = error.args, dict(vars(error))
    if isinstance(error, OSError) and len(args) == 2 and error.filename is not None:
        args += (error.filename,) + (() if error.filename2 is None else (None, error.filename2))
    if isinstance(error, ImportError):
        state.update({name: getattr(error, name) for name in ("name", "path")
                      if getattr(error, name) is not None})
    return (type(error), args, state) if state else (type(error), args)


def _recipe(original: Any) -> tuple[Any, ...]:
    """object.__reduce__()"""
    cls: Any = type(original)
    if isinstance(original, bytearray):
        return cls, (bytes(original),), getattr(original, "__getstate__")()
    if isinstance(original, BaseException):
        return _exception_recipe(original)
    args, keywords = (), {}
    if hasattr(cls, "__getnewargs_ex__"):
        args, keywords = original.__getnewargs_ex__()
    elif hasattr(cls, "__getnewargs__"):
        args = original.__getnewargs__()
    elif cls.__getstate__ is getattr(object, "__getstate__"):
        # Only a class that is written in Python has `__module__` in its own dict.
        native = next(base for base in cls.__mro__
                      if base is object or "__module__" not in base.__dict__)
        if native not in (object, list, dict):
            raise TypeError(f"cannot pickle {cls.__name__!r} object")
    start = (__newobj_ex__, (cls, args, keywords)) if keywords else (__newobj__, (cls, *args))
    return (*start, original.__getstate__(),
            iter(original) if isinstance(original, list) else None,
            iter(original.items()) if isinstance(original, dict) else None)
