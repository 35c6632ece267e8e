"""ChainMap, UserDict, UserList and UserString: containers that keep their items in others."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from reprlib import recursive_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ChainMap(MutableMapping):  # type: ignore[type-arg]
    """Reads from the first of its `maps` that has a key, and writes to the first of all."""

    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps or [{}])

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __contains__(self, key: object) -> bool:
        return any(key in layer for layer in self.maps)

    def __iter__(self) -> Any:
        return iter({key: None for layer in self.maps[::-1] for key in list(layer)})

    def __len__(self) -> int:
        return len(set().union(*self.maps))

    def __bool__(self) -> bool:
        return any(self.maps)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        ChainMap.pop(self, key)

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def copy(self) -> Any:
        first, *others = self.maps
        return type(self)(first.copy(), *others)

    __copy__ = copy

    def new_child(self, m: Any = None, **entries: Any) -> Any:
        first = {} if m is None else m
        if entries:
            first.update(entries)
        return type(self)(first, *self.maps)

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])

    @classmethod
    def fromkeys(cls, iterable: Any, *value: Any) -> Any:
        return cls(dict.fromkeys(iterable, *value))

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)({**other, **self}) if isinstance(other, Mapping) else NotImplemented

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([repr(layer) for layer in self.maps])})"


# ---- Classes that hand most of their work to `self.data` ----

def _bare(value: Any) -> Any:
    return value.data if isinstance(value, (UserDict, UserList, UserString)) else value


def _delegate(cls: type, names: str, *, wrap: bool = False, unwrap: bool = False) -> None:
    """Gives `cls` methods that call those of its data.

    With `wrap` the result becomes an instance, and with `unwrap` arguments may be instances.
    """
    def method_for(name: str) -> Any:
        def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
            result = getattr(self.data, name)(*map(_bare, args) if unwrap else args, **kwargs)
            return type(self)(result) if wrap and result is not NotImplemented else result
        method.__name__ = name
        return method

    for name in names.split():
        setattr(cls, name, method_for(name))


def _copy(self: Any) -> Any:
    twin = type(self).__new__(type(self))  # type: ignore[call-overload]
    twin.__dict__.update(self.__dict__, data=self.__dict__["data"].copy())
    return twin


class _Wrapper:
    data: Any

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return repr(self.data)


class _Ordered(_Wrapper):
    def __eq__(self, other: Any) -> Any:
        return self.data == _bare(other)

    def __lt__(self, other: Any) -> Any:
        return self.data < _bare(other)

    def __le__(self, other: Any) -> Any:
        return self.data <= _bare(other)

    def __gt__(self, other: Any) -> Any:
        return self.data > _bare(other)

    def __ge__(self, other: Any) -> Any:
        return self.data >= _bare(other)

    def __mul__(self: Any, times: int) -> Any:
        return type(self)(self.data * times)

    __rmul__ = __mul__


class UserDict(_Wrapper, MutableMapping):  # type: ignore[type-arg]
    def __init__(self, dict: Any = None, /, **entries: Any) -> None:
        self.data = {}
        for source in dict, entries or None:
            if source is not None:
                self.update(source)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return getattr(self, "__missing__")(key)
        return self.data[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __contains__(self, key: object) -> bool:
        return key in self.data

    def __iter__(self) -> Any:
        return iter(self.data)

    def __or__(self, other: Any) -> Any:
        other = _bare(other)
        return type(self)(self.data | other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        other = _bare(other)
        return type(self)(other | self.data) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= _bare(other)
        return self

    copy = __copy__ = _copy

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        result = cls()
        result.update((key, value) for key in iterable)
        return result


class UserList(_Ordered, MutableSequence):  # type: ignore[type-arg]
    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(_bare(initlist))

    def __getitem__(self, index: Any) -> Any:
        found = self.data[index]
        return type(self)(found) if isinstance(index, slice) else found

    def __setitem__(self, index: Any, item: Any) -> None:
        self.data[index] = item

    def __delitem__(self, index: Any) -> None:
        del self.data[index]

    def insert(self, index: int, item: Any) -> None:
        self.data.insert(index, item)

    def __add__(self, other: Any) -> Any:
        return type(self)([*self.data, *_bare(other)])

    def __radd__(self, other: Any) -> Any:
        return type(self)([*_bare(other), *self.data])

    def __iadd__(self, other: Any) -> Any:
        self.data += _bare(other)
        return self

    def __imul__(self, times: int) -> Any:
        self.data *= times
        return self

    def copy(self) -> Any:
        return type(self)(self)

    __copy__ = _copy


_delegate(UserList, "__contains__ append pop remove clear count index reverse sort")
_delegate(UserList, "extend", unwrap=True)


class UserString(_Ordered, Sequence):  # type: ignore[type-arg]
    def __init__(self, seq: object) -> None:
        self.data = seq if isinstance(seq, str) else str(seq)

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __hash__(self) -> int:
        return hash(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __add__(self, other: object) -> Any:
        return type(self)(self.data + str(other))

    def __radd__(self, other: object) -> Any:
        return type(self)(str(other) + self.data)

    def __rmod__(self, template: object) -> Any:
        return type(self)(str(template) % self)

    def encode(self, encoding: str | None = "utf-8", errors: str | None = "strict") -> Any:
        return self.data.encode(encoding or "utf-8", errors or "strict")

    maketrans = str.maketrans


_delegate(UserString, """__str__ __getnewargs__ format format_map isalnum isalpha isascii isdecimal
    isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join partition
    rpartition rsplit split splitlines""")
_delegate(UserString, "__contains__ count endswith find index rfind rindex startswith", unwrap=True)
_delegate(UserString, """__mod__ capitalize casefold center expandtabs ljust lower lstrip rjust
    rstrip strip swapcase title translate upper zfill""", wrap=True)
_delegate(UserString, "removeprefix removesuffix replace", wrap=True, unwrap=True)
