"""Reading the Unicode Character Database as it was at Unicode 14, the version of Python 3.11.

The files may be those of 14 or 15: what 15 added or changed is left out.
"""

from __future__ import annotations

import bz2
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

CODE_POINTS = range(0x110000)
LOWERCASE_SINCE_15 = {0x10FC, 0xA7F2, 0xA7F3, 0xA7F4, 0xAB69}
ALIASES_SINCE_15 = {"EM", "ARABIC SMALL HIGH LIGATURE ALEF WITH YEH BARREE",
                    "SUNDANESE LETTER ARCHAIC I"}


class Character(NamedTuple):
    """A row of UnicodeData.txt. The defaults are those of an unassigned code point."""

    name: str = ""
    category: str = "Cn"
    combining: str = "0"
    bidirectional: str = ""
    decomposition: str = ""
    decimal: str = ""
    digit: str = ""
    numeric: str = ""
    mirrored: str = "N"
    old_name: str = ""
    comment: str = ""
    upper: str = ""
    lower: str = ""
    title: str = ""


def span(field: str) -> range:
    first, _, last = field.partition("..")
    return range(int(first, 16), int(last or first, 16) + 1)


def sequence(field: str) -> list[int]:
    return [int(word, 16) for word in field.split()]


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        ages = list(self.rows("DerivedAge.txt"))
        if max(float(age) for _, age in ages) not in (14, 15):
            raise SystemExit(f"{folder} holds neither Unicode 14.0 nor 15.0")
        self.known = {code for codes, age in ages if float(age) <= 14 for code in span(codes)}
        self.characters = self._read_characters()
        self.numbers = self._read_numbers()

    def rows(self, name: str) -> Iterator[list[str]]:
        for line in (self.folder / name).read_text(encoding="utf-8").splitlines():
            data = line.partition("#")[0]
            if data.strip():
                yield [field.strip() for field in data.split(";")]

    def having(self, name: str, value: str) -> set[int]:
        """The code points that a file gives a property."""
        codes = {code for row in self.rows(name) if row[1] == value for code in span(row[0])}
        return (codes & self.known) - (LOWERCASE_SINCE_15 if value == "Lowercase" else set())

    def aliases(self) -> dict[str, list[int]]:
        """The other names of characters, and the names of sequences."""
        names = {row[1]: sequence(row[0]) for row in self.rows("NameAliases.txt")}
        names |= {row[0]: sequence(row[1]) for row in self.rows("NamedSequences.txt")}
        return {name: codes for name, codes in names.items()
                if name not in ALIASES_SINCE_15 and self.known.issuperset(codes)}

    def _read_characters(self) -> list[Character]:
        characters = [Character()] * len(CODE_POINTS)
        previous = 0
        for row in self.rows("UnicodeData.txt"):
            code, character = int(row[0], 16), Character(*row[1:])
            for each in range(previous if character.name.endswith("Last>") else code, code + 1):
                if each in self.known:
                    characters[each] = character
            previous = code
        return characters

    def _read_numbers(self) -> dict[int, Fraction]:
        numbers = {code: Fraction(character.numeric)
                   for code, character in enumerate(self.characters) if character.numeric}
        with bz2.open(self.folder / "Unihan_NumericValues.txt.bz2", "rt", encoding="utf-8") as file:
            for line in file:
                if line.startswith("U+"):
                    code, _, value = line.split()
                    numbers[int(code[2:], 16)] = Fraction(value)
        return {code: numbers[code] for code in sorted(numbers) if code in self.known}
