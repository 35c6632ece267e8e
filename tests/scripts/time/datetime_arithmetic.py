# Comparing, hashing, adding and copying dates and times, and their text.
import copy
from datetime import date, datetime, time, timedelta, timezone, tzinfo


class Folding(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=1 if moment and moment.fold else 2)

    def __repr__(self):
        return "Folding()"


class Stamp(datetime):
    def __new__(cls, *fields, **named):
        self = super().__new__(cls, *fields, **named)
        self.made = len(fields)
        return self


def show(*cases):
    for case in cases:
        try:
            print(repr(case()))
        except (TypeError, ValueError, OverflowError) as error:
            print(type(error).__name__)


east = timezone(timedelta(hours=5, minutes=30))
noon, day = datetime(2024, 2, 29, 12), date(2024, 2, 29)
aware, folding = noon.replace(tzinfo=east), noon.replace(tzinfo=Folding())
same = aware.astimezone(timezone.utc)
print(sorted([aware, same + timedelta(0, 0, 1), folding, same - timedelta(365)]))
print(aware == same, len({aware, same}), noon == aware, noon == day, day != noon, folding - aware)
print(folding == datetime(2024, 2, 29, 10, tzinfo=timezone.utc), folding.replace(fold=1) == folding,
      hash(folding.replace(fold=1)) == hash(folding), len({time(7, tzinfo=timezone.utc),
                                                           time(12, 30, tzinfo=east)}))
show(lambda: noon < aware, lambda: noon < day, lambda: day < noon, lambda: noon - day,
     lambda: day - noon, lambda: noon - aware, lambda: time() < time(tzinfo=east),
     lambda: day - timedelta(hours=1), lambda: timedelta(hours=36) + noon,
     lambda: date.max - date.min, lambda: date.max + date.resolution,
     lambda: datetime.min - datetime.resolution, lambda: noon + timedelta.max,
     lambda: -timedelta.max, lambda: timedelta(2 ** 63 - 1, 86400), lambda: abs(timedelta(-1, 1)),
     lambda: timedelta(microseconds=2.5), lambda: timedelta(microseconds=-1.5),
     lambda: timedelta(0.1, weeks=-0.3), lambda: timedelta(float("nan")), lambda: timedelta("1"),
     lambda: timedelta.max.total_seconds(), lambda: timedelta(1) * 0.25 // timedelta(0, 7),
     lambda: date(2023, 2, 29), lambda: day.replace(year=2100), lambda: time(24),
     lambda: time(fold=2), lambda: time(tzinfo=5), lambda: date(2024.0, 1, 1),
     lambda: timezone(timedelta(-1)), lambda: folding.replace(fold=1), lambda: folding.timetz(),
     lambda: datetime.combine(day, time(1, fold=1), east), lambda: aware.timestamp(),
     lambda: datetime.fromtimestamp(-1.0000005, east), lambda: datetime.utcfromtimestamp(3e11))

stamp = Stamp(2024, 1, 1) + timedelta(1)
print(type(stamp).__name__, stamp.made, copy.deepcopy(stamp), stamp.date(), stamp.weekday())
print(copy.deepcopy([aware.replace(fold=1), day, time(1), timedelta(1, 2, 3), east]))

for text in ("2024-02-29", "20240229T1230", "2024-W09-4 12:30:01.1234567Z", "2024W094é12+0530",
             "2024-W09-12:30", "2024-02-29T12:30:01,5-01:00:30", "2023-W53-1", "2024-0229",
             "2024-02-29T", "2024-02-29T12:3", "2024-02-30", "2024-02-29T12+24:00", "", "é"):
    show(lambda: datetime.fromisoformat(text))
print(aware.isoformat("é", "milliseconds"), time.fromisoformat("T01:02:03.000004-00:00"), day)
print(f"{aware:%a %A %b %B %d %e %j %U %W %G-%V-%u %I%p %y %f %z %Z %% %-d %_m %^a %c é %}")
print(f"{date(5, 6, 7):%4Y %_5d %3e %-3m %#b %#p %10A %Ey %q}")
