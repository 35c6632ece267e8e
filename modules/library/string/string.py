"""Sets of characters, `$` templates, and str.format() in steps that a subclass can change."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits octdigits
    printable punctuation whitespace Formatter Template""".split()

whitespace = " \t\n\r\v\f"
ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits, octdigits, hexdigits = "0123456789", "01234567", "0123456789abcdefABCDEF"
punctuation = "".join([chr(code) for code in range(33, 127) if not chr(code).isalnum()])
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern: str | None = None
    flags = re.IGNORECASE
    pattern: Any

    def __init_subclass__(cls) -> None:
        sign, braced = re.escape(cls.delimiter), cls.braceidpattern or cls.idpattern
        usual = (f"{sign}(?:(?P<escaped>{sign})|(?P<named>{cls.idpattern})|"
                 f"{{(?P<braced>{braced})}}|(?P<invalid>))")
        cls.pattern = re.compile(vars(cls).get("pattern", usual), cls.flags | re.VERBOSE)

    def __init__(self, template: str) -> None:
        self.template = template

    def _name_in(self, match: Any) -> Any:
        """None for an escape, and "" for what is invalid."""
        name = match["named"] or match["braced"]
        if name is None and match["escaped"] is None and match["invalid"] is None:
            raise ValueError("Unrecognized named group in pattern", self.pattern)
        return name or (None if match["escaped"] is not None else "")

    def _fill(self, mapping: Any, keywords: dict[str, Any], is_safe: bool) -> str:
        def replace(match: Any) -> str:
            name = self._name_in(match)
            if name is None:
                return self.delimiter
            if not name and not is_safe:
                lines = self.template[:match.start("invalid")].splitlines(True) or [" "]
                raise ValueError(
                    f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")
            if not name:
                return match[0]
            try:
                return str(keywords[name] if name in keywords else mapping[name])
            except KeyError:
                if is_safe:
                    return match[0]
                raise
        return self.pattern.sub(replace, self.template)

    def substitute(self, mapping: Any = {}, /, **keywords: Any) -> str:
        return self._fill(mapping, keywords, False)

    def safe_substitute(self, mapping: Any = {}, /, **keywords: Any) -> str:
        return self._fill(mapping, keywords, True)

    def is_valid(self) -> bool:
        return "" not in map(self._name_in, self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        return list(dict.fromkeys(filter(None,
                                         map(self._name_in, self.pattern.finditer(self.template)))))


Template.__init_subclass__()


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        used: set[Any] = set()
        numbering: list[bool] = []  # for each positional field, whether it was automatic

        def expand(text: str, depth: int) -> str:
            if depth > 2:
                raise ValueError("Max string recursion exceeded")
            result = ""
            for literal, field, spec, conversion in self.parse(text):
                result += literal or ""
                if field is None:
                    continue
                if not field or field.isdigit():
                    if numbering and numbering[0] == bool(field):
                        raise ValueError(
                            "cannot switch between manual and automatic field numbering")
                    numbering.append(not field)
                value, key = self.get_field(field or str(len(numbering) - 1), args, kwargs)
                used.add(key)
                result += self.format_field(self.convert_field(value, conversion),
                                            expand(spec, depth + 1))
            return result

        result = expand(format_string, 0)
        self.check_unused_args(used, args, kwargs)
        return result

    def parse(self, format_string: str) -> Any:
        pattern = (r"(?s)([^{}]*)(?:({{|}})|{((?:\[[^]]*\]|[^{}:![])*)(?:!(.))?"
                   r"(?::((?:[^{}]|{(?:[^{}]|{[^{}]*})*})*))?}|([{}])|\Z)")
        for match in re.finditer(pattern, format_string):
            literal, doubled, field, conversion, spec, stray = match.groups()
            if stray:
                raise ValueError(f"Single {stray!r} encountered in format string")
            if match[0]:
                yield literal + (
                    doubled or "")[:1], field, None if field is None else spec or "", conversion

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, Any]:
        first = re.split(r"[.[]", field_name, 1)[0]
        key = int(first) if first.isdigit() else first
        value = self.get_value(key, args, kwargs)
        for name, index, _ in re.findall(r"\.([^.[]+)|\[([^]]+)\]|(.)", field_name[len(first):]):
            if not name and not index:
                raise ValueError(f"malformed field name {field_name!r}")
            value = (getattr(value, name) if name
                     else value[int(index) if index.isdigit() else index])
        return value, key

    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return args[key] if isinstance(key, int) else kwargs[key]

    def check_unused_args(self, used_args: Any, args: Any, kwargs: Any) -> None:
        """A subclass may object."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion not in (None, "s", "r", "a"):
            raise ValueError(f"Unknown conversion specifier {conversion}")
        converters: Any = {"s": str, "r": repr, "a": ascii}
        return value if conversion is None else converters[conversion](value)
