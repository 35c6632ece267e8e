"""Names for the built-in types that `builtins` does not name, and tools that make classes."""

from __future__ import annotations

import sys

from reprlib import recursive_repr as _recursive_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Callable, Iterator
    from typing import Any


def _generate() -> Iterator[None]:
    yield


async def _generate_later() -> AsyncIterator[None]:
    yield


async def _wait() -> None:
    pass


def _closure(value: object) -> Any:
    return lambda: value


def _catch() -> Any:
    try:
        raise ValueError
    except ValueError as error:
        return error.__traceback__


def _coroutine_type() -> type:
    coroutine = _wait()  # noqa: F821
    coroutine.close()
    return type(coroutine)


class _Sample:
    __slots__ = ("slot",)

    def method(self) -> None:
        pass


FunctionType = LambdaType = type(_wait)
CodeType = type(_wait.__code__)
CellType = type(_closure(None).__closure__[0])
MethodType = type(_Sample().method)
GeneratorType = type(_generate())
CoroutineType = _coroutine_type()
AsyncGeneratorType = type(_generate_later())
BuiltinFunctionType = type(len)
BuiltinMethodType: type = type([0].append)
WrapperDescriptorType = type(object.__init__)
MethodWrapperType = type(object().__str__)
MethodDescriptorType = type(str.join)
ClassMethodDescriptorType = type(dict.__dict__["fromkeys"])
GetSetDescriptorType = type(FunctionType.__dict__["__code__"])
MemberDescriptorType = type(_Sample.__dict__["slot"])
ModuleType = type(sys)
TracebackType = type(_catch())
FrameType = type(_catch().tb_frame)
MappingProxyType = type(_Sample.__dict__)
GenericAlias = type(list[int])
UnionType = type(int | str)
EllipsisType = type(...)
NoneType = type(None)
NotImplementedType = type(NotImplemented)

del _generate, _generate_later, _wait, _closure, _catch, _coroutine_type, _Sample, sys


class SimpleNamespace:
    """An object that is nothing but its attributes."""

    def __init__(self, /, **attributes: Any) -> None:
        self.__dict__.update(attributes)

    @_recursive_repr("namespace(...)")
    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        shown = [f"{key}={value!r}" for key, value in self.__dict__.items()
                 if key and isinstance(key, str)]
        return f"{name}({', '.join(shown)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SimpleNamespace):
            return NotImplemented
        return self.__dict__ == other.__dict__

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.__dict__


class DynamicClassAttribute:
    """A property of instances alone: on the class, its name goes to the metaclass's __getattr__."""

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None,
                 doc: str | None = None) -> None:
        self.fget, self.fset, self.fdel = fget, fset, fdel
        self.__doc__ = doc or fget.__doc__
        self.overwrite_doc = doc is None
        self.__isabstractmethod__ = bool(getattr(fget, "__isabstractmethod__", False))

    def __get__(self, instance: Any, ownerclass: type | None = None) -> Any:
        if instance is None and self.__isabstractmethod__:
            return self
        if instance is None or self.fget is None:
            raise AttributeError("unreadable attribute")
        return self.fget(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        if self.fset is None:
            raise AttributeError("can't set attribute")
        self.fset(instance, value)

    def __delete__(self, instance: Any) -> None:
        if self.fdel is None:
            raise AttributeError("can't delete attribute")
        self.fdel(instance)

    def _with(self, fget: Any, fset: Any, fdel: Any, doc: str | None) -> Any:
        changed = type(self)(fget, fset, fdel, doc)
        changed.overwrite_doc = self.overwrite_doc
        return changed

    def getter(self, fget: Any) -> Any:
        doc = self.overwrite_doc and fget.__doc__ or self.__doc__
        return self._with(fget, self.fset, self.fdel, doc)

    def setter(self, fset: Any) -> Any:
        return self._with(self.fget, fset, self.fdel, self.__doc__)

    def deleter(self, fdel: Any) -> Any:
        return self._with(self.fget, self.fset, fdel, self.__doc__)


# ---- What a `class` statement does ----

def resolve_bases(bases: Any) -> Any:
    """Replaces each base that is not a class by its `__mro_entries__`."""
    resolved: list[object] = []
    changed = False
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
            continue
        entries = base.__mro_entries__(bases)
        if not isinstance(entries, tuple):
            raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
        changed = True
    return tuple(resolved) if changed else bases


def _calculate_meta(meta: type, bases: Any) -> type:
    for other in map(type, bases):
        if issubclass(other, meta):
            meta = other
        elif not issubclass(meta, other):
            raise TypeError("metaclass conflict: the metaclass of a derived class must be a "
                            "(non-strict) subclass of the metaclasses of all its bases")
    return meta


def prepare_class(name: str, bases: Any = (), kwds: Any = None) -> tuple[Any, Any, dict[str, Any]]:
    """The metaclass, the empty namespace and the remaining keywords of a class to be."""
    keywords = dict(kwds or ())
    meta = keywords.pop("metaclass", type(bases[0]) if bases else type)
    if isinstance(meta, type):
        meta = _calculate_meta(meta, bases)
    prepare = getattr(meta, "__prepare__", None)
    return meta, prepare(name, bases, **keywords) if prepare else {}, keywords


def new_class(name: str, bases: Any = (), kwds: Any = None,
              exec_body: Callable[[Any], object] | None = None) -> Any:
    """Makes a class, whose namespace `exec_body` fills in."""
    resolved = resolve_bases(bases)
    meta, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return meta(name, resolved, namespace, **keywords)


# ---- Generators as coroutines ----

_CO_GENERATOR, _CO_COROUTINE = 0x20, 0x80


class _GeneratorWrapper:
    """Lets a generator be awaited."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator
        self.__name__ = getattr(generator, "__name__", None)
        self.__qualname__ = getattr(generator, "__qualname__", None)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("cr_"):
            name = "gi_yieldfrom" if name == "cr_await" else "gi_" + name[3:]
        return getattr(self._generator, name)

    def send(self, value: Any) -> Any:
        return self._generator.send(value)

    def throw(self, *error: Any) -> Any:
        return self._generator.throw(*error)

    def close(self) -> Any:
        return self._generator.close()

    def __next__(self) -> Any:
        return next(self._generator)

    def __iter__(self) -> Any:
        return self._generator if isinstance(self._generator, GeneratorType) else self

    __await__ = __iter__


def _needs_wrapper(result: Any) -> bool:
    if type(result) is GeneratorType:
        return not getattr(result, "_awaitable")
    return not hasattr(result, "__await__") and all(
        hasattr(result, name) for name in ("__iter__", "__next__", "send", "throw", "close"))


def coroutine(func: Any) -> Any:
    """Lets the generators that a function returns be awaited."""
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")
    flags = func.__code__.co_flags if type(func) is FunctionType else 0
    if flags & _CO_COROUTINE:
        return func
    if flags & _CO_GENERATOR:
        return getattr(func, "_make_awaitable")()

    def wrapped(*args: Any, **kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        return _GeneratorWrapper(result) if _needs_wrapper(result) else result

    for name in "__module__", "__name__", "__qualname__", "__doc__":
        if hasattr(func, name):
            setattr(wrapped, name, getattr(func, name))
    wrapped.__dict__.update(getattr(func, "__dict__", ()), __wrapped__=func)
    return wrapped


__all__ = [name for name in list(globals())
           if name[0] != "_" and name not in ("annotations", "TYPE_CHECKING")]
