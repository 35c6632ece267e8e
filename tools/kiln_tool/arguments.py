"""Reading a subcommand's arguments, and turning its failures into messages and a status."""

from __future__ import annotations

import sys

from kiln_tool.errors import BuildError, shown, suggestion


class UsageError(Exception):
    pass


class Arguments:
    def __init__(self) -> None:
        self.options: dict[str, str] = {}
        self.operands: list[str] = []

    def __contains__(self, option: str) -> bool:
        return option in self.options

    def get(self, option: str) -> str | None:
        return self.options.get(option)


def option_lines(options: list[tuple[str, str, str]]) -> list[str]:
    return ["  " + f"{spellings} {value}".ljust(22) + text for spellings, value, text in options]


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

    def parse(self, words: list[str], least: int, most: int | None) -> Arguments:
        """The result knows an option by its last spelling."""
        known = {spelling: (spellings.split(", ")[-1], bool(value))
                 for spellings, value, _ in self.options for spelling in spellings.split(", ")}
        given = Arguments()
        rest = words[::-1]
        while rest:
            word = rest.pop()
            if word == "--":
                given.operands += rest[::-1]
                break
            if not word.startswith("-"):
                given.operands.append(word)
                continue
            spelling, equals, value = word.partition("=")
            if spelling not in known:
                raise self.error(f"unknown option {spelling}" + suggestion(spelling, list(known)))
            name, takes_value = known[spelling]
            if takes_value and not equals and rest:
                value = rest.pop()
            if takes_value != bool(value):
                raise self.error(f"{spelling} {'needs a' if takes_value else 'takes no'} value")
            given.options[name] = value
        if "--help" in given:
            print(self.help())
            sys.exit(0)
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
