"""Dates and times of day."""

from __future__ import annotations

import time as clock

import _calendar as calendar  # type: ignore[import]

from ._spans import (DAY, MICROSECONDS, Ordered, checked_offset, offset_text, part, span, timedelta,
                     timezone, title_of, tzinfo)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ("date", "datetime", "time", "timedelta", "timezone", "tzinfo", "MINYEAR", "MAXYEAR",
           "UTC")

MINYEAR, MAXYEAR, UTC = 1, 9999, timezone.utc
_CLOCK = "hour", "minute", "second", "microsecond"
_ZoneType = tzinfo


def _within(name: str, value: Any, least: int, most: int) -> int:
    number = range(value, value).start
    if not least <= number <= most:
        raise ValueError(
            {"year": f"year {number} is out of range", "day": "day is out of range for month"}.get(
                name, f"{name} must be in {least}..{most}"
            )
        )
    return number


def _zone(value: Any) -> Any:
    if value is not None and not isinstance(value, _ZoneType):
        raise TypeError(
            "tzinfo argument must be None or of a tzinfo subclass, not type"
            f" {type(value).__name__!r}"
        )
    return value


class _Value(Ordered):
    __slots__ = ()
    _FIELDS: tuple[str, ...]
    isoformat: Any
    _struct: Any

    def _values(self) -> Any:
        return [getattr(self, "_" + name) for name in self._FIELDS]

    def replace(self, *args: Any, **changes: Any) -> Any:
        values = dict(zip(self._FIELDS, self._values())) | dict(zip(self._FIELDS, args), **changes)
        return type(self)(*[values.pop(name) for name in self._FIELDS if name != "fold"],
                          **{name: value
                             for name, value in values.items() if name != "fold" or value != 0})

    def __reduce__(self) -> Any:
        return _Value.replace, (self,), getattr(self, "__dict__", None) or None

    def __repr__(self) -> str:
        values = dict(zip(self._FIELDS, self._values()))
        named = "".join([f", {name}={value!r}" for name in ("tzinfo", "fold")
                         if (value := values.pop(name, None)) not in (None, 0)])
        for name in "microsecond", "second":
            if values.get(name, 1):
                break
            del values[name]
        return f"{title_of(self)}({', '.join(map(str, values.values()))}{named})"

    def __str__(self) -> str:
        return self.isoformat()

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if "" + spec else str(self)

    def strftime(self, format: str) -> str:
        def meaning(letter: str, flag: str) -> Any:
            if letter == "f":
                return f"{getattr(self, '_microsecond', 0):06}"
            if letter not in ("z", "Z"):
                return None
            if not isinstance(self, _Clock):
                return ""
            if letter == "z":
                return offset_text(self.utcoffset(), "")
            return (self.tzname() or "").replace("%", "%%")
        return calendar.strftime(calendar.expand(format, meaning), self._struct(-1))


# ---- Reading ISO 8601 ----

def _invalid(text: str) -> ValueError:
    return ValueError(f"Invalid isoformat string: {text!r}")


def _read_date(cls: Any, text: str) -> Any:
    shape = "".join(["0" if "0" <= each <= "9" else each for each in text])
    digits = text.replace("-", "").replace("W", "")
    if shape in ("0000-00-00", "00000000"):
        return cls(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
    if shape not in ("0000-W00-0", "0000-W00", "0000W000", "0000W00"):
        raise _invalid(text)
    return cls.fromisocalendar(int(digits[:4]), int(digits[4:6]), int(digits[6:] or 1))


def _read_clock(text: str) -> list[int]:
    whole, dot, fraction = text.replace(",", ".").partition(".")
    pairs = whole.split(":") if ":" in whole else [whole[at:at + 2]
                                                   for at in range(0, len(whole), 2)]
    digits = "".join(pairs) + fraction
    if not (digits.isascii() and digits.isdigit()) or {len(pair) for pair in pairs} != {2} or len(
            pairs) > 3 or (dot and (not fraction or len(pairs) < 3)):
        raise _invalid(text)
    return [*map(int, (pairs + ["0", "0"])[:3]), int(fraction[:6].ljust(6, "0"))]


def _read_time(text: str) -> list[Any]:
    for sign in "Z+-":
        clock, found, offset = text.partition(sign)
        if found:
            hours, minutes, seconds, rest = _read_clock("00" if sign == "Z" and not offset
                                                        else offset)
            size = timedelta(0, (hours * 60 + minutes) * 60 + seconds, rest)
            return [*_read_clock(clock), timezone(-size if sign == "-" else size)]
    return _read_clock(text)


class IsoCalendarDate(tuple):  # type: ignore[type-arg]
    year, week, weekday = (property(lambda self, at=at: self[at])  # type: ignore[misc]
                           for at in range(3))

    def __repr__(self) -> str:
        return "datetime.IsoCalendarDate(year=%d, week=%d, weekday=%d)" % self


class date(_Value):
    __slots__ = ("_year", "_month", "_day")
    _FIELDS: tuple[str, ...] = "year", "month", "day"
    year, month, day = map(part, _FIELDS)
    min: Any
    max: Any
    resolution = timedelta(1)

    def __new__(cls, year: Any, month: Any, day: Any) -> Any:
        self: Any = object.__new__(cls)
        self._year = _within("year", year, MINYEAR, MAXYEAR)
        self._month = _within("month", month, 1, 12)
        self._day = _within("day", day, 1, calendar.days_in_month(self._year, self._month))
        return self

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(clock.time())

    @classmethod
    def fromtimestamp(cls, timestamp: float) -> Any:
        return cls(*calendar.localtime(timestamp + 0)[:3])

    @classmethod
    def fromordinal(cls, ordinal: int) -> Any:
        return cls(*calendar.from_ordinal(_within("ordinal", ordinal, 1, 2 ** 31)))

    @classmethod
    def fromisoformat(cls, date_string: str) -> Any:
        return _read_date(cls, "" + date_string)

    @classmethod
    def fromisocalendar(cls, year: int, week: int, day: int) -> Any:
        monday = calendar.iso_monday(_within("year", year, MINYEAR, MAXYEAR))
        week = _within("week", week, 1, (calendar.iso_monday(year + 1) - monday) // 7)
        return cls(*calendar.from_ordinal(monday + 7 * (week - 1)
                                          + _within("weekday", day, 1, 7) - 1))

    def toordinal(self) -> int:
        return calendar.to_ordinal(self.year, self.month, self.day)

    def weekday(self) -> int:
        return (self.toordinal() - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def isocalendar(self) -> IsoCalendarDate:
        return IsoCalendarDate(calendar.iso_date(self.toordinal()))

    def _struct(self, is_summer: int) -> Any:
        yearday = self.toordinal() - calendar.to_ordinal(self.year, 1, 0)
        return calendar.struct_time((self._values() + [0, 0, 0])[:6]
                                    + [self.weekday(), yearday, is_summer])

    def timetuple(self) -> Any:
        return self._struct(-1)

    def ctime(self) -> str:
        return f"{calendar.strftime('%a %b %e %T', self._struct(-1))} {self.year:04}"

    def isoformat(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"

    def _keys(self, other: Any, for_equality: bool) -> Any:
        return (self._values(), other._values()[:3]) if isinstance(other, date) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.toordinal())

    def _on(self, ordinal: int, *clock: Any) -> Any:
        if not 0 < ordinal <= 3652059:
            raise OverflowError("date value out of range")
        return type(self)(*calendar.from_ordinal(ordinal), *clock)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return self._on(self.toordinal() + other.days)

    def __radd__(self, other: Any) -> Any:
        return self.__add__(other)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, date) and not isinstance(other, datetime):
            return timedelta(self.toordinal() - other.toordinal())
        if not isinstance(other, timedelta):
            return NotImplemented
        return self._on(self.toordinal() - other.days)


class _Clock(_Value):
    """What time and datetime share."""

    __slots__ = ()
    hour, minute, second, microsecond, tzinfo, fold = map(part, (*_CLOCK, "tzinfo", "fold"))

    def _set_clock(self: Any, clock: Any, zone: Any, fold: Any) -> Any:
        self._hour, self._minute, self._second, self._microsecond = map(
            _within, _CLOCK, clock, (0,) * 4, (23, 59, 59, 999999))
        self._tzinfo, self._fold = _zone(zone), _within("fold", fold, 0, 1)
        return self

    def _ask(self, question: str) -> Any:
        return None if self.tzinfo is None else getattr(
            self.tzinfo, question)(self if isinstance(self, date) else None)

    def utcoffset(self) -> Any:
        return checked_offset(self._ask("utcoffset"))

    def dst(self) -> Any:
        return checked_offset(self._ask("dst"))

    def tzname(self) -> Any:
        name = self._ask("tzname")
        if name is not None and not isinstance(name, str):
            raise TypeError(
                f"tzinfo.tzname() must return None or a string, not {type(name).__name__!r}")
        return name

    def _wall(self) -> int:
        """In microseconds."""
        return ((self.hour * 60 + self.minute) * 60 + self.second) * MICROSECONDS + self.microsecond

    def _moments(self, other: Any, verb: str) -> tuple[int, int]:
        offsets = ((None, None) if self.tzinfo is other.tzinfo
                   else (self.utcoffset(), other.utcoffset()))
        if offsets[0] is None and offsets[1] is None:
            return self._wall(), other._wall()
        if offsets[0] is None or offsets[1] is None:
            raise TypeError(
                f"can't {verb} offset-naive and offset-aware {'date' * isinstance(self, date)}times"
            )
        return self._wall() - offsets[0]._total, other._wall() - offsets[1]._total

    def _keys(self, other: Any, for_equality: bool) -> Any:
        if not isinstance(other, date if isinstance(self, date) else time):
            return NotImplemented
        if not isinstance(other, _Clock) and not for_equality:
            raise TypeError(f"can't compare {title_of(self)} to {title_of(other)}")
        if for_equality and (not isinstance(other, _Clock) or (self.tzinfo is not other.tzinfo and (
                (self.utcoffset() is None) != (other.utcoffset() is None) or self._is_ambiguous()
                or other._is_ambiguous()))):
            return 0, 1
        return self._moments(other, "compare")

    def _is_ambiguous(self) -> bool:
        return (self.tzinfo is not None
                and self.replace(fold=1 - self.fold).utcoffset() != self.utcoffset())

    def __hash__(self) -> int:
        return hash(self._wall() - ((self.replace(fold=0) if self.fold else self).utcoffset()
                                    or span(0))._total)

    def _clock_text(self, timespec: str) -> str:
        lengths = dict(auto=15 if self.microsecond else 8, hours=2, minutes=5, seconds=8,
                       milliseconds=12, microseconds=15)
        if "" + timespec not in lengths:
            raise ValueError("Unknown timespec value")
        text = f"{self.hour:02}:{self.minute:02}:{self.second:02}.{self.microsecond:06}"
        return text[:lengths[timespec]] + offset_text(self.utcoffset())


class time(_Clock):
    __slots__ = ("_hour", "_minute", "_second", "_microsecond", "_tzinfo", "_fold")
    _FIELDS = *_CLOCK, "tzinfo", "fold"
    min: Any
    max: Any
    resolution = span(1)

    def __new__(cls, hour: Any = 0, minute: Any = 0, second: Any = 0, microsecond: Any = 0,
                tzinfo: Any = None, *, fold: Any = 0) -> Any:
        return object.__new__(cls)._set_clock((hour, minute, second, microsecond), tzinfo, fold)

    @classmethod
    def fromisoformat(cls, time_string: str) -> Any:
        return cls(*_read_time(str.removeprefix(time_string, "T")))

    def _struct(self, is_summer: int) -> Any:
        return 1900, 1, 1, self.hour, self.minute, self.second, 0, 1, is_summer

    def isoformat(self, timespec: str = "auto") -> str:
        return self._clock_text(timespec)


_Date, _Time = date, time


class datetime(_Clock, date):
    __slots__ = time.__slots__
    _FIELDS = date._FIELDS + time._FIELDS
    resolution = span(1)

    def __new__(cls, year: Any, month: Any, day: Any, hour: Any = 0, minute: Any = 0,
                second: Any = 0, microsecond: Any = 0, tzinfo: Any = None, *, fold: Any = 0) -> Any:
        self = date.__new__(cls, year, month, day)
        return self._set_clock((hour, minute, second, microsecond), tzinfo, fold)

    @classmethod
    def _at(cls, timestamp: float, break_down: Any, zone: Any) -> Any:
        seconds, rest = divmod(int(timestamp) * MICROSECONDS
                               + round((timestamp - int(timestamp)) * 1e6), MICROSECONDS)
        local = break_down(seconds)
        earlier = seconds
        if break_down is calendar.localtime:
            earlier = calendar.local_readings(seconds + local.tm_gmtoff)[0]
        is_repeat = earlier < seconds and break_down(earlier)[:6] == local[:6]
        return cls(*local[:6], rest, zone, **{"fold": 1} if is_repeat else {})  # type: ignore

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: Any = None) -> Any:
        if _zone(tz) is None:
            return cls._at(timestamp, calendar.localtime, None)
        return tz.fromutc(cls._at(timestamp, calendar.gmtime, tz))

    @classmethod
    def utcfromtimestamp(cls, timestamp: float) -> Any:
        return cls._at(timestamp, calendar.gmtime, None)

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return cls.fromtimestamp(clock.time(), tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.utcfromtimestamp(clock.time())

    @classmethod
    def combine(cls, date: Any, time: Any, tzinfo: Any = ...) -> Any:
        if not isinstance(date, _Date) or not isinstance(time, _Time):
            raise TypeError("combine() takes a date and a time")
        return cls(*date._values()[:3], *time._values()[:4],  # type: ignore[misc]
                   time.tzinfo if tzinfo is ... else tzinfo, **{"fold": 1} if time.fold else {})

    @classmethod
    def fromisoformat(cls, date_string: str) -> Any:
        text = "" + date_string
        for length in (10, 8) if text[4:5] == "-" else (8, 7):
            try:
                day = _read_date(_Date, text[:length])
                return cls(*day._values(),
                           *_read_time(text[length + 1:]) if len(text) > length else ())
            except ValueError:
                pass
        raise _invalid(text)

    @classmethod
    def strptime(cls, date_string: str, format: str) -> Any:
        found, microsecond, offset = calendar.parse(date_string, format)
        zone = [] if offset is None else [timezone(span(offset), *filter(None, [found.tm_zone]))]
        return cls(*found[:6], microsecond, *zone)  # type: ignore[misc]

    def _wall(self) -> int:
        return self.toordinal() * DAY + super()._wall()

    def _since_epoch(self) -> int:
        wall, offset = self._wall() - calendar.EPOCH * DAY, self.utcoffset()
        if offset is not None:
            return wall - offset._total
        seconds, rest = divmod(wall, MICROSECONDS)
        readings = calendar.local_readings(seconds)
        true = [at for at in readings if at + calendar.zone_at(at)[0] == seconds] or readings
        return true[-self.fold] * MICROSECONDS + rest

    def timestamp(self) -> float:
        return self._since_epoch() / MICROSECONDS

    def astimezone(self, tz: Any = None) -> Any:
        if _zone(tz) is self.tzinfo and tz is not None:
            return self
        moment = self._since_epoch()
        if tz is None:
            offset, name, _ = calendar.zone_at(moment // MICROSECONDS)
            tz = timezone(timedelta(0, offset), name)
        return tz.fromutc(self._shown_as(moment + calendar.EPOCH * DAY, tz))

    def _shown_as(self, wall: int, zone: Any) -> Any:
        seconds = wall % DAY // MICROSECONDS
        return self._on(wall // DAY, seconds // 3600, seconds // 60 % 60, seconds % 60,
                        wall % MICROSECONDS, zone)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return self._shown_as(self._wall() + other._total, self.tzinfo)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, datetime):
            later, earlier = self._moments(other, "subtract")
            return span(later - earlier)
        if not isinstance(other, timedelta):
            return NotImplemented
        return self._shown_as(self._wall() - other._total, self.tzinfo)

    def timetuple(self) -> Any:
        return self._struct(-1 if self.dst() is None else int(bool(self.dst())))

    def utctimetuple(self) -> Any:
        return (self - (self.utcoffset() or span(0)))._struct(0)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        return _Date.isoformat(self) + chr(ord(sep)) + self._clock_text(timespec)

    def __str__(self) -> str:
        return self.isoformat(" ")

    def date(self) -> Any:
        return _Date(*self._values()[:3])

    def time(self) -> Any:
        return _Time(*self._values()[3:7], fold=self.fold)

    def timetz(self) -> Any:
        return _Time(*self._values()[3:8], fold=self.fold)


date.min, date.max = date(1, 1, 1), date(9999, 12, 31)
time.min, time.max = time(), time(23, 59, 59, 999999)
datetime.min, datetime.max = datetime(1, 1, 1), datetime.combine(date.max, time.max)
