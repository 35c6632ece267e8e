"""The Gregorian calendar, and dates as text in the C locale: for `time` and for `datetime`."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    zone_at: Any = None
    tzset: Any = None
    process_time: Any = None
    process_time_ns: Any = None

DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
MONTHS = (
    "January February March April May June July August September October November December".split()
)
EPOCH = 719163  # the ordinal of 1 January 1970


def to_ordinal(year: int, month: int, day: int) -> int:
    """Years are counted from March, which puts the leap day last."""
    year, month = divmod(year * 12 + month - 3, 12)
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 306


def from_ordinal(ordinal: int) -> tuple[int, int, int]:
    centuries, days = divmod(4 * (ordinal + 305) + 3, 146097)
    years, days = divmod(days | 3, 1461)
    month, day = divmod(5 * (days // 4) + 2, 153)
    return 100 * centuries + years + (month > 9), (month + 2) % 12 + 1, day // 5 + 1


def days_in_month(year: int, month: int) -> int:
    return to_ordinal(year, month + 1, 1) - to_ordinal(year, month, 1)


def iso_monday(year: int) -> int:
    fourth = to_ordinal(year, 1, 4)
    return fourth - (fourth - 1) % 7


def iso_date(ordinal: int) -> tuple[int, int, int]:
    year = from_ordinal(ordinal - (ordinal - 1) % 7 + 3)[0]
    return year, (ordinal - iso_monday(year)) // 7 + 1, (ordinal - 1) % 7 + 1


class struct_time(tuple):  # type: ignore[type-arg]
    __module__ = "time"
    __match_args__ = ("tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday",
                      "tm_yday", "tm_isdst")
    tm_zone: Any
    tm_gmtoff: Any

    def __new__(cls, sequence: Any) -> struct_time:
        items = tuple(sequence)
        if not 9 <= len(items) <= 11:
            raise TypeError(f"time.struct_time() takes a 9-sequence ({len(items)}-sequence given)")
        self = tuple.__new__(cls, items[:9])
        self.tm_zone, self.tm_gmtoff = (items[9:] + (None, None))[:2]
        vars(self).update(zip(cls.__match_args__, items))
        return self

    def __repr__(self) -> str:
        return f"time.struct_time({', '.join(map('{}={}'.format, self.__match_args__, self))})"


def _broken_down(seconds: Any, zone: Any) -> struct_time:
    moment = (time.time() if seconds is None else seconds).__floor__()
    if not -2 ** 55 < moment < 2 ** 55:
        raise OverflowError("timestamp out of range for platform time_t")
    offset, name, is_summer = zone(moment)
    days, rest = divmod(moment + offset + EPOCH * 86400, 86400)
    year, month, day = from_ordinal(days)
    return struct_time((year, month, day, rest // 3600, rest // 60 % 60, rest % 60, (days - 1) % 7,
                        days - to_ordinal(year, 1, 0), is_summer, name, offset))


def gmtime(seconds: Any = None, /) -> struct_time:
    return _broken_down(seconds, lambda moment: (0, "GMT", 0))


def localtime(seconds: Any = None, /) -> struct_time:
    return _broken_down(seconds, zone_at)


def _fields(given: Any) -> Any:
    if not (isinstance(given, tuple) and len(given) in (8, 9)
            and all(isinstance(each, int) for each in given)):
        raise TypeError("a time is a tuple of 9 integers")
    if not -2 ** 31 + 1900 <= given[0] < 2 ** 31:
        raise OverflowError("year out of range")
    return (*given, -1)[:9]


def local_readings(wall: int) -> list[int]:
    """The moments at which the clock shows this, if the offsets before and after it hold."""
    return [wall - zone_at(wall + shift)[0] for shift in (-86400, 86400)]


def mktime(t: Any, /) -> float:
    year, month, day, hour, minute, second, _, _, is_summer = _fields(t)
    wall = (((to_ordinal(year, month, day) - EPOCH) * 24 + hour) * 60 + minute) * 60 + second
    readings = local_readings(wall)
    true = [each for each in readings if each + zone_at(each)[0] == wall] or readings
    return float(([each for each in true if zone_at(each)[2] == is_summer] or true)[0])


def _checked(t: Any) -> Any:
    fields = [*_fields(localtime() if t is None else t)]
    for at, (least, most) in enumerate([(0, 12), (0, 31), (0, 23), (0, 59), (0, 61), (-1, 2 ** 31),
                                        (0, 366)], 1):
        if not least <= fields[at] <= most:
            raise ValueError(f"{struct_time.__match_args__[at]} out of range")
        fields[at] = max(fields[at], 1) if at in (1, 2, 7) else fields[at]
    return fields


_SHORTHAND = {"c": "%a %b %e %H:%M:%S %Y", "D": "%m/%d/%y", "x": "%m/%d/%y", "F": "%Y-%m-%d",
              "T": "%H:%M:%S",
              "X": "%H:%M:%S", "R": "%H:%M", "r": "%I:%M:%S %p", "h": "%b"}


def expand(format: str, meaning: Any) -> str:
    """Replaces each directive for which `meaning(letter, flag)` is not None."""
    pieces: list[str] = []
    at = 0
    while (sign := str.find(format, "%", at)) >= 0:
        end = sign + 2 + (format[sign + 1:sign + 2] in ("-", "_", "0", "^"))
        text = meaning(format[end - 1:end], format[sign + 1:end - 1])
        pieces += format[at:sign], format[sign:end] if text is None else text
        at = end
    return "".join(pieces) + format[at:]


def strftime(format: str, t: Any = None, /) -> str:
    t = localtime() if t is None else t
    year, month, day, hour, minute, second, weekday, yearday, is_summer = _checked(t)
    weekday %= 7
    iso, offset = iso_date(to_ordinal(year, month, day)), getattr(t, "tm_gmtoff", None) or 0
    numbers = dict(Y=(year, 1), y=(year % 100, 2), C=(year // 100, 2), m=(month, 2), d=(day, 2),
                   e=(day, -2), H=(hour, 2),
                   k=(hour, -2), I=(hour % 12 or 12, 2), l=(hour % 12 or 12, -2), M=(minute, 2),
                   S=(second, 2), j=(yearday, 3),
                   w=((weekday + 1) % 7, 1), u=(weekday + 1, 1),
                   U=((yearday + 6 - (weekday + 1) % 7) // 7, 2),
                   W=((yearday + 6 - weekday) // 7, 2), G=(iso[0], 1), g=(iso[0] % 100, 2),
                   V=(iso[1], 2))
    words = {
        "A": DAYS[weekday],
        "a": DAYS[weekday][:3],
        "B": MONTHS[month - 1],
        "b": MONTHS[month - 1][:3],
        "p": "AP"[hour > 11] + "M",
        "P": "ap"[hour > 11] + "m",
        "n": "\n",
        "t": "\t",
        "%": "%",
        "z": f"{'-' if offset < 0 else '+'}{abs(offset) // 3600:02}{abs(offset) // 60 % 60:02}",
        "Z": getattr(t, "tm_zone", None) or (
            for_time("tzname")[is_summer > 0] if is_summer >= 0 else ""
        ),
    }

    def meaning(letter: str, flag: str) -> Any:
        if letter in numbers:
            number, width = numbers[letter]
            return str(number).rjust(0 if flag == "-" else abs(width),
                                     " " if flag == "_" or (width < 0 and not flag) else "0")
        if letter == "s":
            return str(int(mktime(t)))
        text = expand(_SHORTHAND[letter], meaning) if letter in _SHORTHAND else words.get(letter)
        return text.upper() if text and flag == "^" else text

    return expand(format, meaning)


def asctime(t: Any = None, /) -> str:
    return strftime("%c", t)


def ctime(seconds: Any = None, /) -> str:
    return asctime(localtime(seconds))


# ---- Reading ----

_NUMBERS = dict(Y=(4, 0, 9999), G=(4, 0, 9999), y=(2, 0, 99), m=(2, 1, 12), d=(2, 1, 31),
                H=(2, 0, 23), I=(2, 1, 12),
                M=(2, 0, 59), S=(2, 0, 61), j=(3, 1, 366), U=(2, 0, 53), W=(2, 0, 53), V=(2, 0, 53),
                w=(1, 0, 6), u=(1, 1, 7),
                f=(6, 0, 999999))


def _readings(letter: str, text: str) -> Any:
    """Each value that the start of the text may be, with its length, the longest first."""
    if letter in _NUMBERS:
        width, least, most = _NUMBERS[letter]
        for length in range(width, width - 1 if letter in "YGy" else 0, -1):
            digits = text[:length].lstrip(" " if letter == "d" else "")
            if (len(text) >= length and digits.isascii() and digits.isdigit()
                    and least <= int(digits) <= most):
                yield int(digits.ljust(6, "0") if letter == "f" else digits), length
    elif letter == "z":
        for length in range(min(len(text), 16), 0, -1):
            whole, dot, fraction = text[1:length].partition(".")
            digits = whole.replace(":", "")
            if text[:length] == "Z":
                yield 0, 1
            elif (
                text[0] in "+-"
                and len(digits) in ((6,) if dot else (4, 6))
                and (digits + fraction).isdigit()
                and len(whole) in (len(digits), len(digits) * 3 // 2 - 1)
                and digits[2] < "6"
            ):
                seconds = int(digits[:2]) * 3600 + int(digits[2:4]) * 60 + int(digits[4:] or 0)
                yield (seconds * 10 ** 6 + int(fraction.ljust(6, "0"))) * int(text[0] + "1"), length
    else:
        names = dict(A=DAYS, a=DAYS, B=MONTHS, b=MONTHS, p=["AM", "PM"],
                     Z=["UTC", "GMT", *for_time("tzname")]).get(letter)
        if names is None:
            raise ValueError(f"{letter!r} is a bad directive in the format")
        for number, name in enumerate([name[:3] if letter in "ab" else name for name in names]):
            if text.lower().startswith(name.lower()):
                yield name if letter == "Z" else number, len(name)


def _match(format: str, text: str) -> Any:
    """The values by their letters, with the text that is left over under "", or None."""
    while format and (format[0] != "%" or format[:2] == "%%"):
        if not (text[:1].isspace() if format[0].isspace()
                else text[:1].lower() == format[0].lower()):
            return None
        format, text = (format.lstrip(), text.lstrip()) if format[0].isspace() else (
            format[1 + (format[0] == "%"):], text[1:])
    if not format:
        return {"": text}
    for value, length in _readings(format[1:2], text):
        if (found := _match(format[2:], text[length:])) is not None:
            return found | {format[1]: value}
    return None


def parse(text: str, format: str) -> tuple[struct_time, int, int | None]:
    """The time, its microseconds, and its offset in microseconds."""
    found = _match(
        expand(
            format, lambda letter, flag: _SHORTHAND.get(letter, "%" + letter).replace("%e", "%d")
        ),
        "" + text,
    )
    if found is None or found[""]:
        raise ValueError(f"unconverted data remains: {found['']}" if found
                         else f"time data {text!r} does not match format {format!r}")
    year = found.get("Y",
                     found["y"] + (2000 if found["y"] < 69 else 1900) if "y" in found else 1900)
    month, day = found.get("m", found.get("B", found.get("b", 0)) + 1), found.get("d", 1)
    weekday = found.get("A", found.get("a", (found["w"] - 1) % 7 if "w" in found else found["u"] - 1
                                       if "u" in found else None))
    if ("G" in found or "V" in found) and not ("G" in found and "V" in found
                                               and weekday is not None):
        raise ValueError("the ISO directives %G and %V must come together, and with a weekday")
    is_leap_day = (month, day) == (2, 29) and "Y" not in found and "y" not in found
    if day > days_in_month(year, month) and not is_leap_day:
        raise ValueError("day is out of range for month")
    first, ordinal = to_ordinal(year, 1, 1), None
    if "j" in found:
        ordinal = first + found["j"] - 1
    elif "G" in found:
        ordinal = iso_monday(found["G"]) + 7 * (found["V"] - 1) + weekday
    elif weekday is not None and ("U" in found or "W" in found):
        shift = "U" in found
        ordinal = first + (1 - shift - first) % 7 + 7 * (
            found.get("U", found.get("W")) - 1) + (weekday + shift) % 7
    year, month, day = (year, month, day) if ordinal is None else from_ordinal(ordinal)
    ordinal, offset = to_ordinal(year, month, day), found.get("z")
    hour = found["I"] % 12 + 12 * found.get("p", 0) if "I" in found else found.get("H", 0)
    fields = (year, month, day, hour, found.get("M", 0), found.get("S", 0),
              (ordinal - 1) % 7 if weekday is None else weekday, ordinal - to_ordinal(year, 1, 0),
              0 if "Z" in found else -1, found.get("Z"), offset and offset // 10 ** 6)
    return struct_time(fields), found.get("f", 0), offset


def strptime(string: str, format: str = "%c") -> struct_time:
    return parse(string, format)[0]


def for_time(name: str) -> Any:
    """An attribute of the module `time`."""
    if name in _OF_THE_ZONE:
        winter, summer = sorted([zone_at(1_767_225_600 + days * 86400)
                                 for days in (0, 182)])  # of 2026
        return dict(timezone=-winter[0], altzone=-summer[0], daylight=int(winter != summer),
                    tzname=(winter[1], summer[1]))[name]
    if name in _FOR_TIME:
        return _FOR_TIME[name]
    if name == "__all__":
        return [each for each in dir(time) if each[0] != "_"] + [*_OF_THE_ZONE, *_FOR_TIME]
    raise AttributeError(f"module 'time' has no attribute {name!r}")


_OF_THE_ZONE = "timezone", "altzone", "daylight", "tzname"
_FOR_TIME = {each.__name__: each for each in (struct_time, gmtime, localtime, mktime, strftime,
                                              strptime, asctime, ctime)}
try:
    _FOR_TIME.update(tzset=tzset, process_time=process_time, process_time_ns=process_time_ns)
except NameError:
    pass  # They need an operating system.
