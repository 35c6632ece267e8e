"""Reading and writing tables as delimited text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    Error: Any = None
    _Settings: Any = None
    _Reader: Any = None
    _Writer: Any = None
    field_size_limit: Any = None

__all__ = """QUOTE_MINIMAL QUOTE_ALL QUOTE_NONNUMERIC QUOTE_NONE Error Dialect excel excel_tab
    unix_dialect field_size_limit reader writer register_dialect get_dialect list_dialects
    unregister_dialect DictReader DictWriter""".split()

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = range(4)
_dialects: dict[str, Any] = {}


# ---- Dialects ----

def _settle(dialect: Any, settings: dict[str, Any]) -> Any:
    if isinstance(dialect, str):
        dialect = get_dialect(dialect)
    is_settled = type(dialect) is _Settings and not settings
    return dialect if is_settled else _Settings(dialect, **settings)


class Dialect:
    delimiter: Any = None
    quotechar: Any = None
    escapechar: Any = None
    doublequote: Any = None
    skipinitialspace: Any = None
    lineterminator: Any = None
    quoting: Any = None

    def __init__(self) -> None:
        try:
            _Settings(self)
        except TypeError as error:
            raise Error(str(error)) from None


class excel(Dialect):
    delimiter, quotechar, lineterminator = ",", '"', "\r\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_MINIMAL


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(excel):
    lineterminator, quoting = "\n", QUOTE_ALL


def register_dialect(name: str, dialect: Any = None, /, **settings: Any) -> None:
    _dialects["" + name] = _settle(dialect, settings)


def get_dialect(name: str) -> Any:
    if name not in _dialects:
        raise Error("unknown dialect")
    return _dialects[name]


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del _dialects[name]


def list_dialects() -> list[str]:
    return list(_dialects)


register_dialect("excel", excel)
register_dialect("excel-tab", excel_tab)
register_dialect("unix", unix_dialect)


# ---- Reading ----

def reader(iterable: Any, /, dialect: Any = None, **settings: Any) -> Any:
    return _Reader(iterable, _settle(dialect, settings))


class DictReader:
    def __init__(self, f: Any, fieldnames: Any = None, restkey: Any = None, restval: Any = None,
                 dialect: Any = "excel", **settings: Any) -> None:
        self._fieldnames, self.restkey, self.restval = fieldnames, restkey, restval
        self.reader, self.dialect = reader(f, dialect, **settings), dialect

    @property
    def line_num(self) -> int:
        return self.reader.line_num

    @property
    def fieldnames(self) -> Any:
        if self._fieldnames is None:
            self._fieldnames = next(self.reader, None)
        return self._fieldnames

    @fieldnames.setter
    def fieldnames(self, names: Any) -> None:
        self._fieldnames = names

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        names = self._fieldnames or self.fieldnames
        while not (row := next(self.reader)):
            pass
        record = dict(zip(names, row))
        if len(row) < len(names):
            record.update(dict.fromkeys(names[len(row):], self.restval))
        if len(row) > len(names):
            record[self.restkey] = row[len(names):]
        return record


# ---- Writing ----

def writer(file: Any, /, dialect: Any = None, **settings: Any) -> Any:
    return _Writer(file, _settle(dialect, settings))


class DictWriter:
    def __init__(self, f: Any, fieldnames: Any, restval: Any = "", extrasaction: str = "raise",
                 dialect: Any = "excel", **settings: Any) -> None:
        if extrasaction.lower() not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({extrasaction}) must be 'raise' or 'ignore'")
        self.fieldnames, self.restval, self.extrasaction = fieldnames, restval, extrasaction
        self.writer = writer(f, dialect, **settings)

    def writeheader(self) -> Any:
        return self.writerow(dict(zip(self.fieldnames, self.fieldnames)))

    def writerow(self, rowdict: Any) -> Any:
        if self.extrasaction == "raise" and (extra := rowdict.keys() - self.fieldnames):
            raise ValueError("dict contains fields not in fieldnames: "
                             + ", ".join([repr(name) for name in rowdict if name in extra]))
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts: Any) -> None:
        for rowdict in rowdicts:
            self.writerow(rowdict)
