"""Reading and writing tables as delimited text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """QUOTE_MINIMAL QUOTE_ALL QUOTE_NONNUMERIC QUOTE_NONE Error Dialect excel excel_tab
    unix_dialect field_size_limit reader writer register_dialect get_dialect list_dialects
    unregister_dialect DictReader DictWriter""".split()

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = range(4)
_DEFAULTS: Any = dict(delimiter=",", quotechar='"', escapechar=None, doublequote=True,
                      skipinitialspace=False,
                      lineterminator="\r\n", quoting=QUOTE_MINIMAL, strict=False)
_dialects: dict[str, Any] = {}
_field_limit = 128 * 1024


class Error(Exception):
    pass


def field_size_limit(new_limit: Any = ...) -> int:
    global _field_limit
    if new_limit is not ... and type(new_limit) is not int:
        raise TypeError("limit must be an integer")
    old, _field_limit = _field_limit, _field_limit if new_limit is ... else new_limit
    return old


# ---- Dialects ----

class _Settings:
    """A dialect that has been checked, and cannot change."""

    def __init__(self, dialect: Any = None, **given: Any) -> None:
        dialect = get_dialect(dialect) if isinstance(dialect, str) else dialect
        for name in given.keys() - _DEFAULTS:
            raise TypeError(f"{name!r} is an invalid keyword argument for a dialect")
        values = {name: given.get(name, getattr(dialect, name, usual))
                  for name, usual in _DEFAULTS.items()}
        for name in "delimiter", "quotechar", "escapechar":
            value, may_lack = values[name], name != "delimiter"
            if not isinstance(value, str) and not (may_lack and value is None):
                raise TypeError(
                    f'"{name}" must be string{" or None" * may_lack}, not {type(value).__name__}')
            if value is not None and len(value) != 1:
                raise TypeError(f'"{name}" must be a 1-character string')
        if not isinstance(values["lineterminator"], str):
            raise TypeError('"lineterminator" must be a string')
        if type(values["quoting"]) is not int or not 0 <= values["quoting"] <= QUOTE_NONE:
            raise TypeError('bad "quoting" value')
        if values["quotechar"] is None and values["quoting"] != QUOTE_NONE:
            if "quoting" in given or hasattr(dialect, "quoting"):
                raise TypeError("quotechar must be set if quoting enabled")
            values["quoting"] = QUOTE_NONE
        vars(self).update(values)

    def __setattr__(self, name: str, *value: Any) -> None:
        raise AttributeError(f"attribute {name!r} of a dialect is not writable")

    __delattr__: Any = __setattr__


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
    _dialects["" + name] = _Settings(dialect, **settings)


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

_START, _PLAIN, _QUOTED, _AFTER_QUOTE = range(4)


class reader:
    def __init__(self, iterable: Any, /, dialect: Any = None, **settings: Any) -> None:
        self._lines = iter(iterable)
        self.dialect: Any = _Settings(dialect, **settings)
        self.line_num = 0

    def __iter__(self) -> reader:
        return self

    def _next_line(self) -> str:
        line = next(self._lines)
        if not isinstance(line, str):
            raise Error(
                f"iterator should return strings, not {type(line).__name__} (the file should be"
                " opened in text mode)"
            )
        self.line_num += 1
        return line

    def __next__(self) -> list[Any]:
        dialect, line = self.dialect, self._next_line()
        bare = line.rstrip("\r\n")
        if not bare:
            return []
        is_special = (dialect.skipinitialspace or dialect.quoting == QUOTE_NONNUMERIC
                      or len(bare) > _field_limit
                      or any([sign and sign in bare
                              for sign in (dialect.quotechar, dialect.escapechar, "\r", "\n")]))
        return self._parse(line) if is_special else bare.split(dialect.delimiter)

    def _parse(self, line: str) -> list[Any]:
        dialect, row = self.dialect, []
        quote = None if dialect.quoting == QUOTE_NONE else dialect.quotechar
        field, state, is_escaped, is_number = "", _START, False, False
        while True:
            goes_on = False
            for at, character in enumerate(line):
                if is_escaped:
                    field, is_escaped, goes_on = field + character, False, character in "\r\n"
                elif state == _QUOTED:
                    is_escaped = character == dialect.escapechar
                    if character == quote and not is_escaped:
                        state = _AFTER_QUOTE if dialect.doublequote else _PLAIN
                    elif not is_escaped:
                        field += character
                elif character in "\r\n":
                    if line[at:].strip("\r\n"):
                        raise Error(
                            "new-line character seen in unquoted field - do you need to open the"
                            " file with newline=''?"
                        )
                    goes_on = False
                    break
                elif character == quote and state != _PLAIN:
                    field, state = field + character * (state == _AFTER_QUOTE), _QUOTED
                elif character == " " and state == _START and dialect.skipinitialspace:
                    pass
                elif character == dialect.delimiter:
                    row.append(float(field) if is_number else field)
                    field, state, is_number, goes_on = "", _START, False, False
                elif state == _AFTER_QUOTE and dialect.strict:
                    raise Error(f"'{dialect.delimiter}' expected after '{quote}'")
                else:
                    is_escaped = character == dialect.escapechar and state != _AFTER_QUOTE
                    is_number |= (
                        state == _START and not is_escaped and dialect.quoting == QUOTE_NONNUMERIC
                    )
                    field, state, goes_on = field + character * (not is_escaped), _PLAIN, False
                if len(field) > _field_limit:
                    raise Error(f"field larger than field limit ({_field_limit})")
            if not (goes_on or is_escaped or state == _QUOTED):
                break
            field, is_escaped = field + "\n" * is_escaped, False
            try:
                line = self._next_line()
            except StopIteration:
                if dialect.strict:
                    raise Error("unexpected end of data") from None
                break
        return row + [float(field) if is_number else field]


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
        names, row = self.fieldnames, next(filter(None, self.reader))
        record = dict(zip(names, row + [self.restval] * (len(names) - len(row))))
        if len(row) > len(names):
            record[self.restkey] = row[len(names):]
        return record


# ---- Writing ----

class writer:
    def __init__(self, file: Any, /, dialect: Any = None, **settings: Any) -> None:
        self._write: Any = getattr(file, "write", None)
        if not callable(self._write):
            raise TypeError('argument 1 must have a "write" method')
        self.dialect: Any = _Settings(dialect, **settings)

    def _field(self, value: Any) -> str:
        dialect = self.dialect
        text = "" if value is None else value if isinstance(value, str) else str(value)
        is_quoted = dialect.quoting == QUOTE_ALL or (
            dialect.quoting == QUOTE_NONNUMERIC and not hasattr(value, "__float__"))
        for sign in dict.fromkeys([dialect.escapechar, dialect.quotechar, dialect.delimiter,
                                   *dialect.lineterminator]):
            if not sign or sign not in text:
                continue
            if dialect.quoting == QUOTE_NONE or sign == dialect.escapechar or (
                    sign == dialect.quotechar and not dialect.doublequote):
                if dialect.escapechar is None:
                    raise Error("need to escape, but no escapechar set")
                text = text.replace(sign, dialect.escapechar + sign)
            else:
                text, is_quoted = text.replace(sign, sign * (1 + (sign == dialect.quotechar))), True
        return f"{dialect.quotechar}{text}{dialect.quotechar}" if is_quoted else text

    def writerow(self, row: Any, /) -> Any:
        if not hasattr(row, "__iter__") and not hasattr(row, "__getitem__"):
            raise Error(f"iterable expected, not {type(row).__name__}")
        fields = [self._field(value) for value in row]
        if fields == [""]:
            if self.dialect.quoting == QUOTE_NONE:
                raise Error("single empty field record must be quoted")
            fields = [self.dialect.quotechar * 2]
        return self._write(self.dialect.delimiter.join(fields) + self.dialect.lineterminator)

    def writerows(self, rows: Any, /) -> None:
        for row in rows:
            self.writerow(row)


class DictWriter:
    def __init__(self, f: Any, fieldnames: Any, restval: Any = "", extrasaction: str = "raise",
                 dialect: Any = "excel", **settings: Any) -> None:
        if extrasaction.lower() not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({extrasaction}) must be 'raise' or 'ignore'")
        self.fieldnames, self.restval, self.extrasaction = fieldnames, restval, extrasaction
        self.writer = writer(f, dialect, **settings)

    def writeheader(self) -> Any:
        return self.writer.writerow(self.fieldnames)

    def writerow(self, rowdict: Any) -> Any:
        extra = [repr(name) for name in rowdict if name not in self.fieldnames]
        if extra and self.extrasaction == "raise":
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(extra))
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts: Any) -> None:
        for rowdict in rowdicts:
            self.writerow(rowdict)
