"""collections.namedtuple. It compiles nothing, so it works in a product that has no compiler."""

from __future__ import annotations

import collections
import sys
from keyword import iskeyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _make(cls: Any, iterable: Any) -> Any:
    result = tuple.__new__(cls, iterable)
    if len(result) != len(cls._fields):
        raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(result)}")
    return result


def _replace(self: Any, /, **changes: Any) -> Any:
    result = self._make(map(changes.pop, self._fields, self))
    if changes:
        raise ValueError(f"Got unexpected field names: {list(changes)!r}")
    return result


def _asdict(self: Any) -> dict[str, Any]:
    return dict(zip(self._fields, self))


def _repr(self: Any) -> str:
    shown = [f"{name}={value!r}" for name, value in zip(self._fields, self)]
    return f"{type(self).__name__}({', '.join(shown)})"


def _getnewargs(self: Any) -> tuple[Any, ...]:
    return tuple(self)


def _constructor(typename: str, fields: tuple[str, ...], defaults: tuple[Any, ...]) -> Any:
    count = len(fields)

    def __new__(_cls: Any, /, *values: Any, **named: Any) -> Any:
        if named or len(values) != count:
            values = bind(values, named)
        return tuple.__new__(_cls, values)

    def bind(values: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        if len(values) > count:
            raise TypeError(f"{typename}.__new__() takes {count + 1} positional arguments "
                            f"but {len(values) + 1} were given")
        rest = fields[len(values):]
        for name in named:
            if name not in rest:
                what = "multiple values for" if name in fields else "an unexpected keyword"
                raise TypeError(f"{typename}.__new__() got {what} argument {name!r}")
        # Programs set defaults by assigning to `__new__.__defaults__`.
        known = dict(zip(fields[::-1], (__new__.__defaults__ or ())[::-1]), **named)
        missing = [repr(name) for name in rest if name not in known]
        if missing:
            raise TypeError(f"{typename}.__new__() missing {len(missing)} required positional "
                            f"argument{'s' * (len(missing) > 1)}: {' and '.join(missing)}")
        return values + tuple([known[name] for name in rest])

    __new__.__defaults__ = defaults or None
    __new__.__qualname__ = f"{typename}.__new__"
    return __new__


def _fault(name: str, earlier: Any = None) -> str | None:
    """What is wrong with the name of a field, or with that of the type if `earlier` is None."""
    if not name.isidentifier():
        return "Type names and field names must be valid identifiers"
    if iskeyword(name):
        return "Type names and field names cannot be a keyword"
    if earlier is not None and name[0] == "_":
        return "Field names cannot start with an underscore"
    return "Encountered duplicate field name" if earlier and name in earlier else None


def _field_names(given: Any, rename: bool) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for name in map(str, given.replace(",", " ").split() if isinstance(given, str) else given):
        fault = _fault(name, names)
        if fault and not rename:
            raise ValueError(f"{fault}: {name!r}")
        names[f"_{len(names)}" if fault else name] = None
    return tuple(names)


def namedtuple(typename: str, field_names: Any, *, rename: bool = False, defaults: Any = None,
               module: str | None = None) -> Any:
    typename = str(typename)
    if fault := _fault(typename):
        raise ValueError(f"{fault}: {typename!r}")
    fields = _field_names(field_names, rename)
    defaults = () if defaults is None else tuple(defaults)
    if len(defaults) > len(fields):
        raise TypeError("Got more default values than field names")
    body = {
        "__module__": sys._getframe(1).f_globals.get("__name__") if module is None else module,
        "__doc__": f"{typename}({', '.join(fields)}{',' * (len(fields) == 1)})",
        "__slots__": (),
        "_fields": fields,
        "_field_defaults": dict(zip(fields[len(fields) - len(defaults):], defaults)),
        "__new__": _constructor(typename, fields, defaults),
        "_make": classmethod(_make),
        "_replace": _replace,
        "_asdict": _asdict,
        "__repr__": _repr,
        "__getnewargs__": _getnewargs,
        "__match_args__": fields,
    }
    getter = getattr(collections, "_tuplegetter")
    for index, name in enumerate(fields):
        body[name] = getter(index, f"Alias for field number {index}")
    return type(typename, (tuple,), body)
