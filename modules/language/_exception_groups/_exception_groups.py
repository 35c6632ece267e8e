"""The built-in exception groups, and the run-time half of `except*`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


def _is_exception_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, BaseException)


def _are_exception_classes(value: object) -> bool:
    return all(map(_is_exception_class, value if isinstance(value, tuple) else (value,)))


def _matcher(condition: Any) -> Callable[[Any], Any]:
    if _are_exception_classes(condition):
        return lambda error: isinstance(error, condition)
    if callable(condition) and not isinstance(condition, type):
        return lambda error: condition(error)
    raise TypeError("expected a function, exception type or tuple of exception types")


def _part_of(group: BaseExceptionGroup, members: list[Any]) -> Any:
    if not members:
        return None
    part = group.derive(members)
    if not isinstance(part, BaseExceptionGroup):
        raise TypeError("derive must return an instance of BaseExceptionGroup")
    part.__traceback__, part.__context__ = group.__traceback__, group.__context__
    part.__cause__ = group.__cause__
    notes = getattr(group, "__notes__", None)
    if isinstance(notes, (list, tuple)):
        part.__notes__ = list(notes)
    return part


def _split(error: Any, matches: Callable[[Any], Any], wants_rest: bool) -> tuple[Any, Any]:
    if matches(error):
        return error, None
    if not isinstance(error, BaseExceptionGroup):
        return None, error
    parts = [_split(member, matches, wants_rest) for member in error.__exceptions__()]
    return (_part_of(error, [match for match, _ in parts if match is not None]),
            _part_of(error, [rest for _, rest in parts if wants_rest and rest is not None]))


class BaseExceptionGroup(BaseException):
    """A combination of several unrelated exceptions."""

    __module__ = "builtins"
    __slots__ = ("_message", "_members")
    __class_getitem__: Any = classmethod(type(list[int]))
    _message: str
    _members: tuple[Any, ...]

    def __new__(cls, /, *args: Any, **keywords: Any) -> Any:
        if len(args) != 2:
            raise TypeError(
                f"BaseExceptionGroup.__new__() takes exactly 2 arguments ({len(args)} given)")
        message, given = args
        if not isinstance(message, str):
            raise TypeError("BaseExceptionGroup.__new__() argument 1 must be str, not "
                            + ("None" if message is None else type(message).__name__))
        if isinstance(given, dict) or not hasattr(given, "__getitem__"):
            raise TypeError("second argument (exceptions) must be a sequence")
        members = tuple(given)
        if not members:
            raise ValueError("second argument (exceptions) must be a non-empty sequence")
        for position, member in enumerate(members):
            if not isinstance(member, BaseException):
                raise ValueError(
                    f"Item {position} of second argument (exceptions) is not an exception")
        ordinary = all([isinstance(member, Exception) for member in members])
        kind: Any = cls
        if not ordinary and issubclass(cls, Exception):
            place = "an ExceptionGroup" if kind is ExceptionGroup else repr(cls.__name__)
            raise TypeError(f"Cannot nest BaseExceptions in {place}")
        if ordinary and kind is BaseExceptionGroup:
            kind = ExceptionGroup
        self = BaseException.__new__(kind, *args)
        self._message, self._members = message, members
        return self

    @property
    def message(self) -> str:
        return self._message

    def __exceptions__(self) -> tuple[Any, ...]:
        """What the VM asks for when it prints a traceback."""
        return self._members

    exceptions = property(__exceptions__)

    def __str__(self) -> str:
        count = len(self._members)
        return f"{self._message} ({count} sub-exception{'s' * (count > 1)})"

    def derive(self, excs: Any, /) -> Any:
        return BaseExceptionGroup(self._message, excs)

    def subgroup(self, condition: Any, /) -> Any:
        return _split(self, _matcher(condition), False)[0]

    def split(self, condition: Any, /) -> tuple[Any, Any]:
        return _split(self, _matcher(condition), True)


class ExceptionGroup(BaseExceptionGroup, Exception):
    __module__ = "builtins"


def _leaves(error: Any) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for member in error.__exceptions__():
            yield from _leaves(member)
    else:
        yield error


class Sorting:
    """One run through the `except*` clauses of a `try`. The compiler calls these in order."""

    def __init__(self, error: Any) -> None:
        self.original = self.rest = error
        self.raised: list[Any] = []

    def take(self, classes: Any) -> Any:
        """What a clause catches of what is left, or None."""
        if not _are_exception_classes(classes):
            raise TypeError(
                "catching classes that do not inherit from BaseException is not allowed")
        for each in classes if isinstance(classes, tuple) else (classes,):
            if issubclass(each, BaseExceptionGroup):
                raise TypeError(
                    "catching ExceptionGroup with except* is not allowed. Use except instead.")
        match: Any = None
        if isinstance(self.rest, classes):
            match, self.rest = self.rest, None
            if not isinstance(match, BaseExceptionGroup):
                match = BaseExceptionGroup("", (match,))
        elif isinstance(self.rest, BaseExceptionGroup):
            match, self.rest = self.rest.split(classes)
        self.traceback = getattr(match, "__traceback__", None)
        self.match = match
        return match

    def note(self, error: Any) -> None:
        """The clause has raised this. A bare `raise` leaves the traceback as it was."""
        self.raised.append((error, error is self.match and error.__traceback__ is self.traceback))

    def finish(self) -> Any:
        """What the statement raises in the end, or None."""
        if not isinstance(self.original, BaseExceptionGroup):
            return self.raised[0][0] if self.raised else self.rest
        fresh = [error for error, again in self.raised if not again]
        old = [error for error, again in self.raised if again] + [self.rest]
        kept = {id(leaf) for error in old for leaf in _leaves(error)}
        left = _split(self.original, lambda error: id(error) in kept, False)[0]
        if not fresh:
            return left
        return BaseExceptionGroup("", fresh if left is None else fresh + [left])
