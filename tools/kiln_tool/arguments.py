"""A subcommand's arguments, which argparse reads, and its failures as messages and a status."""

from __future__ import annotations

import argparse
import sys

from kiln_tool.errors import BuildError, shown, suggestion


class UsageError(Exception):
    pass


def option_lines(options: list[tuple[str, str, str]]) -> list[str]:
    return ["  " + f"{spellings} {value}".ljust(22) + text for spellings, value, text in options]


def not_empty(word: str) -> str:
    if not word:
        raise ValueError
    return word


class Command:
    """Each option is its spellings, the name of its value or "", and its help."""

    def __init__(self, name: str, operands: str, summary: str, options: list[tuple[str, str, str]],
                 example: str = "") -> None:
        self.name = name
        self.operands = operands
        self.summary = summary  # Its first line stands alone in lists.
        self.options = options + [("-h, --help", "", "print this")]
        self.example = example

    def help(self) -> str:
        lines = [f"usage: kiln {self.name} [OPTION...] {self.operands}", "", self.summary]
        lines += [f"Example: kiln {self.name} {self.example}".rstrip(), ""]
        return "\n".join(lines + option_lines(self.options))

    def error(self, message: str) -> UsageError:
        return UsageError(f"kiln {self.name}: {message}\n"
                          f"usage: kiln {self.name} [OPTION...] {self.operands}")

    def _parser(self) -> argparse.ArgumentParser:
        parser = argparse.ArgumentParser("kiln " + self.name, add_help=False, allow_abbrev=False,
                                         exit_on_error=False)
        for spellings, value, _ in self.options:
            if value:
                parser.add_argument(*spellings.split(", "), type=not_empty)
            else:
                parser.add_argument(*spellings.split(", "), action="store_true")
        return parser

    def parse(self, words: list[str], least: int, most: int | None) -> argparse.Namespace:
        """The result has each option, and `operands`: all the other words, wherever they stand."""
        values = {spelling: value for spellings, value, _ in self.options
                  for spelling in spellings.split(", ")}
        try:
            given, others = self._parser().parse_known_args(words)
        except argparse.ArgumentError as error:
            name = str(error.argument_name).rpartition("/")[2]
            raise self.error(f"{name} {'needs a' if values[name] else 'takes no'} value") from None
        end = others.index("--") if "--" in others else len(others)
        for name in [word.partition("=")[0] for word in others[:end] if word.startswith("-")]:
            raise self.error(f"unknown option {name}" + suggestion(name, list(values)))
        if given.help:
            print(self.help())
            sys.exit(0)
        given.operands = others[:end] + others[end + 1:]
        if len(given.operands) < least or "" in given.operands:
            raise self.error("an argument is missing")
        if most is not None and len(given.operands) > most:
            raise self.error(f"unexpected argument '{given.operands[most]}'")
        return given


class Reporting:
    """A `with` block in which a failure that a user can cause is a message and an exit status."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            subject = f"{shown(str(error.filename))}: " if error.filename else ""
            error = BuildError(f"{subject}{error.strerror or error}")
        if isinstance(error, (UsageError, BuildError)):
            print(error, file=sys.stderr)
            sys.exit(2 if isinstance(error, UsageError) else 1)
        if isinstance(error, KeyboardInterrupt):
            sys.exit(130)
