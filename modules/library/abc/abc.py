"""Abstract base classes: methods that a subclass must define, and subclasses by declaration."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# What issubclass() said, by abstract class and then by candidate. It keeps those classes alive, so
# it is emptied when it has grown to _MOST_ANSWERS.
_answers: dict[type, dict[type, bool]] = {}
_answer_count = 0
_MOST_ANSWERS = 512
_registrations = 0


def abstractmethod(funcobj: Any) -> Any:
    """Marks a method that a class must override before it can have instances."""
    funcobj.__isabstractmethod__ = True
    return funcobj


class abstractclassmethod(classmethod):  # type: ignore[type-arg]
    __isabstractmethod__ = True

    def __init__(self, callable: Any) -> None:
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):  # type: ignore[type-arg]
    __isabstractmethod__ = True

    def __init__(self, callable: Any) -> None:
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True


def get_cache_token() -> int:
    """A value that changes whenever a class is registered with an abstract one."""
    return _registrations


def _forget_answers() -> None:
    global _answer_count
    _answers.clear()
    _answer_count = 0


def _remember(abstract: type, candidate: type, answer: bool) -> None:
    global _answer_count
    if _answer_count == _MOST_ANSWERS:
        _forget_answers()
    _answers.setdefault(abstract, {})[candidate] = answer
    _answer_count += 1


def _is_abstract(value: object) -> bool:
    return bool(getattr(value, "__isabstractmethod__", False))


def _find_abstract_methods(cls: Any) -> None:
    names = [name for name, value in list(cls.__dict__.items()) if _is_abstract(value)]
    for base in cls.__bases__:
        inherited: Iterable[str] = getattr(base, "__abstractmethods__", ())
        names += [name for name in inherited if _is_abstract(getattr(cls, name, None))]
    cls.__abstractmethods__ = frozenset(names)


def update_abstractmethods(cls: Any) -> Any:
    """Works out again which methods are abstract, after a class has been changed."""
    if hasattr(cls, "__abstractmethods__"):
        _find_abstract_methods(cls)
    return cls


def _descends(candidate: type, abstract: Any) -> bool:
    verdict = abstract.__subclasshook__(candidate)
    if verdict is not NotImplemented:
        if not isinstance(verdict, bool):
            raise AssertionError("__subclasshook__ must return True, False or NotImplemented")
        return verdict
    if abstract in candidate.__mro__:
        return True
    if issubclass(candidate, abstract.__dict__.get("_abc_registry", ())):
        return True
    children = abstract.__subclasses__()
    if not isinstance(children, list):
        raise TypeError("__subclasses__() must return a list")
    return issubclass(candidate, tuple(children))


def _match_as(cls: type, kind: type) -> None:
    try:
        type.__setattr__(cls, "__match_as__", kind)
    except TypeError:
        pass  # a type that is written in C says for itself


class ABCMeta(type):
    """The metaclass of abstract classes."""

    def __new__(mcls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], /,
                **kwargs: Any) -> ABCMeta:
        cls = super().__new__(mcls, name, bases, namespace, **kwargs)
        _find_abstract_methods(cls)
        return cls

    def register(cls, subclass: Any) -> Any:
        """Has `subclass` count as a subclass of this one, from which it inherits nothing."""
        global _registrations
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError("Refusing to create an inheritance cycle")
            registry = cls.__dict__.get("_abc_registry", ()) + (subclass,)  # type: ignore
            type.__setattr__(cls, "_abc_registry", registry)
            if hasattr(cls, "__match_as__"):
                _match_as(subclass, getattr(cls, "__match_as__"))
            _registrations += 1
            _forget_answers()
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        claimed = instance.__class__
        known = _answers.get(cls)
        if known and claimed is type(instance) and claimed in known:
            return known[claimed]
        return cls.__subclasscheck__(claimed) or (
            claimed is not type(instance) and cls.__subclasscheck__(type(instance)))

    def __subclasscheck__(cls, subclass: type) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        known = _answers.get(cls)
        if known and subclass in known:
            return known[subclass]
        answer = _descends(subclass, cls)
        _remember(cls, subclass, answer)
        return answer


class ABC(metaclass=ABCMeta):
    """Inherit from this to make a class abstract."""

    __slots__ = ()
