"""Spans of time, time zones, and what every value of this module shares."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MICROSECONDS = 10 ** 6
DAY = 86400 * MICROSECONDS


def part(name: str) -> Any:
    return property(lambda self: getattr(self, "_" + name))


def title_of(value: object) -> str:
    module = type(value).__module__
    return f"{'datetime' if module.startswith('datetime.') else module}.{type(value).__qualname__}"


def _ordering(name: str) -> Any:
    def compare(self: Any, other: Any) -> Any:
        keys = self._keys(other, name in ("__eq__", "__ne__"))
        return keys if keys is NotImplemented else getattr(keys[0], name)(keys[1])
    return compare


class Ordered:
    """It is compared by the pair that `_keys(other, only_for_equality)` gives."""

    __slots__ = ()
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(
        _ordering, "__eq__ __ne__ __lt__ __le__ __gt__ __ge__".split())


def divide_to_even(top: int, bottom: int) -> int:
    quotient, twice = divmod(2 * top + bottom, 2 * bottom)
    return quotient - (not twice and quotient % 2)


def span(microseconds: int, cls: Any = None) -> timedelta:
    self = object.__new__(cls or timedelta)
    self._total = microseconds
    if not -999999999 <= microseconds // DAY <= 999999999:
        raise OverflowError(f"days={microseconds // DAY}; must have magnitude <= 999999999")
    return self


class timedelta(Ordered):
    __module__ = "datetime"
    __slots__ = ("_total",)
    _total: int
    min: timedelta
    max: timedelta
    resolution: timedelta

    def __new__(cls, days: Any = 0, seconds: Any = 0, microseconds: Any = 0, milliseconds: Any = 0,
                minutes: Any = 0, hours: Any = 0, weeks: Any = 0) -> Any:
        top, bottom = 0, 1
        for amount, unit in ((days, DAY), (seconds, MICROSECONDS), (microseconds, 1),
                             (milliseconds, 1000),
                             (minutes, 60 * MICROSECONDS), (hours, 3600 * MICROSECONDS),
                             (weeks, 7 * DAY)):
            if not isinstance(amount, (int, float)):
                raise TypeError(
                    f"unsupported type for a timedelta's component: {type(amount).__name__}")
            whole = int(amount)
            over, under = (float.as_integer_ratio((amount - whole) * unit) if whole != amount
                           else (0, 1))
            top, bottom = (top + whole * unit * bottom) * under + over * bottom, bottom * under
        return span(divide_to_even(top, bottom), cls)

    days = property(lambda self: self._total // DAY)
    seconds = property(lambda self: self._total % DAY // MICROSECONDS)
    microseconds = property(lambda self: self._total % MICROSECONDS)

    def total_seconds(self) -> float:
        return self._total / MICROSECONDS

    def _keys(self, other: Any, for_equality: bool) -> Any:
        return (self._total, other._total) if isinstance(other, timedelta) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._total)

    def __bool__(self) -> bool:
        return self._total != 0

    def __reduce__(self) -> Any:
        return type(self), (self.days, self.seconds, self.microseconds)

    def __repr__(self) -> str:
        parts = [f"{name}={getattr(self, name)}"
                 for name in ("days", "seconds", "microseconds") if getattr(self, name)]
        return f"{title_of(self)}({', '.join(parts) or 0})"

    def __str__(self) -> str:
        days = f"{self.days} day{'s' * (abs(self.days) != 1)}, " if self.days else ""
        fraction = f".{self.microseconds:06}" if self.microseconds else ""
        hours, rest = divmod(self.seconds, 3600)
        return f"{days}{hours}:{rest // 60:02}:{rest % 60:02}{fraction}"

    def __neg__(self) -> timedelta:
        return span(-self._total)

    def __pos__(self) -> timedelta:
        return span(self._total)

    def __abs__(self) -> timedelta:
        return span(abs(self._total))

    def __add__(self, other: Any) -> Any:
        return span(self._total + other._total) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return span(self._total - other._total) if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        top, bottom = other.as_integer_ratio()
        return span(divide_to_even(self._total * top, bottom))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return self._total / other._total if isinstance(other, timedelta) else NotImplemented
        top, bottom = other.as_integer_ratio()
        return span(divide_to_even(self._total * bottom, top))

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._total // other._total
        return span(self._total // other) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Any) -> Any:
        return span(self._total % other._total) if isinstance(other, timedelta) else NotImplemented

    def __divmod__(self, other: Any) -> Any:
        return (self // other, self % other) if isinstance(other, timedelta) else NotImplemented


timedelta.min, timedelta.max = span(-999999999 * DAY), span(10 ** 9 * DAY - 1)
timedelta.resolution = span(1)


def checked_offset(offset: Any) -> Any:
    if offset is not None and not isinstance(offset, timedelta):
        raise TypeError(f"an offset must be None or a timedelta, not {type(offset).__name__!r}")
    if offset is not None and not -DAY < offset._total < DAY:
        raise ValueError(
            "an offset must be strictly between -timedelta(hours=24) and timedelta(hours=24)")
    return offset


def offset_text(offset: Any, colon: str = ":") -> str:
    if offset is None:
        return ""
    size = abs(offset)
    fraction = f".{size.microseconds:06}" if size.microseconds else ""
    seconds = f"{colon}{size.seconds % 60:02}" if size.seconds % 60 or fraction else ""
    sign = "-" if offset.days < 0 else "+"
    return f"{sign}{size.seconds // 3600:02}{colon}{size.seconds // 60 % 60:02}{seconds}{fraction}"


class tzinfo:
    __module__ = "datetime"
    __slots__ = ()

    def utcoffset(self, dt: Any) -> Any:
        raise NotImplementedError(
            "a tzinfo subclass must implement utcoffset(), dst() and tzname()")

    dst = tzname = utcoffset

    def _own(self, dt: Any) -> Any:
        if not hasattr(dt, "astimezone"):
            raise TypeError("fromutc() requires a datetime argument")
        if dt.tzinfo is not self:
            raise ValueError("dt.tzinfo is not self")
        return dt

    def fromutc(self, dt: Any) -> Any:
        offset, summer = self._own(dt).utcoffset(), dt.dst()
        standard = None if offset is None or summer is None else dt + (offset - summer)
        if standard is None or standard.dst() is None:
            raise ValueError("fromutc() requires utcoffset() and dst() to give a result")
        return standard + standard.dst()

    def __reduce__(self) -> Any:
        args: Any = getattr(self, "__getinitargs__", tuple)()
        return type(self), args, getattr(self, "__dict__", None) or None


class timezone(tzinfo):
    __module__ = "datetime"
    __slots__ = ("_offset", "_name")
    _offset: timedelta
    _name: Any
    utc: timezone
    min: timezone
    max: timezone

    def __new__(cls, offset: timedelta, name: Any = ...) -> timezone:
        if checked_offset(offset) is None or not (name is ... or isinstance(name, str)):
            raise TypeError("timezone() takes a timedelta, and perhaps a str")
        if name is ... and not offset and hasattr(cls, "utc"):
            return cls.utc
        self = object.__new__(cls)
        self._offset, self._name = offset, None if name is ... else name
        return self

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'datetime.timezone' is not an acceptable base type")

    def __getinitargs__(self) -> Any:
        return (self._offset,) if self._name is None else (self._offset, self._name)

    def __eq__(self, other: object) -> bool:
        return self._offset == other._offset if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset)

    def __repr__(self) -> str:
        return "datetime.timezone" + (".utc" if self is self.utc
                                      else f"({repr(list(self.__getinitargs__()))[1:-1]})")

    def __str__(self) -> str:
        return self.tzname(None)

    def utcoffset(self, dt: Any) -> Any:
        if dt is not None and not hasattr(dt, "astimezone"):
            raise TypeError("the argument must be a datetime instance or None")
        return self._offset

    def dst(self, dt: Any) -> Any:  # type: ignore[override]
        self.utcoffset(dt)

    def tzname(self, dt: Any) -> Any:  # type: ignore[override]
        offset = self.utcoffset(dt)
        return "UTC" + offset_text(offset or None) if self._name is None else self._name

    def fromutc(self, dt: Any) -> Any:
        return self._own(dt) + self._offset


timezone.utc = timezone(span(0))
timezone.min = timezone(span(60 * MICROSECONDS - DAY))
timezone.max = timezone(span(DAY - 60 * MICROSECONDS))
