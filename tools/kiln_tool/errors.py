"""What stops a build, worded as compilers word it so that editors can jump to the place."""

from __future__ import annotations

import os
import sys

from kiln_tool.terminal import painted


def shown(path: str) -> str:
    """A path as a message gives it: from the current folder, when it is inside it."""
    here = os.getcwd().rstrip("/") + "/"
    return path[len(here):] if path.startswith(here) else path


def location(file: str | None, line: int | None) -> str:
    return "kiln" if file is None else shown(file) + ("" if line is None else f":{line}")


def diagnostic(kind: str, message: str, file: str | None, line: int | None) -> str:
    label = painted(kind + ":", "red" if kind == "error" else "yellow", sys.stderr)
    return f"{location(file, line)}: {label} {message}"


class BuildError(Exception):
    """A fault in the user's input. The command prints it without a traceback."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return diagnostic("error", self.message, self.file, self.line)

    def plain(self) -> str:
        return (location(self.file, self.line) + ": " if self.file else "") + self.message


class BuildErrors(BuildError):
    """Several faults, so that one build shows them all."""

    def __init__(self, errors: list[BuildError]) -> None:
        super().__init__(errors[0].message, errors[0].file, errors[0].line)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join([str(error) for error in self.errors])

    def plain(self) -> str:
        return "; ".join([error.plain() for error in self.errors])


class Place:
    """A line of a manifest or of a Python file, to blame if what it asks for cannot be had."""

    def __init__(self, file: str, line: int | None = None, deed: str = "required by") -> None:
        self.file = file
        self.line = line
        self.deed = deed  # to go before the place, in saying why a module is linked

    def __str__(self) -> str:
        return location(self.file, self.line)

    def error(self, message: str) -> BuildError:
        return BuildError(message, self.file, self.line)

    def warn(self, message: str) -> None:
        print(diagnostic("warning", message, self.file, self.line), file=sys.stderr)


def from_syntax_error(error: SyntaxError, file: str) -> BuildError:
    message = f"{type(error).__name__}: {error.msg}"
    text = (error.text or "").rstrip()
    if text:
        indent = len(text) - len(text.lstrip())
        message += "\n    " + text[indent:]
        if error.offset:
            message += "\n    " + " " * (error.offset - 1 - indent) + "^"
    return BuildError(message, file, error.lineno)


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        above, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def suggestion(word: str, choices: list[str]) -> str:
    """The end of a message that offers the nearest choice, if one is near."""
    limit = 1 if len(word) < 5 else 2
    near = [(edit_distance(word.lower(), choice.lower()), choice) for choice in choices
            if choice != word and abs(len(choice) - len(word)) <= limit]
    return f"; did you mean '{min(near)[1]}'?" if near and min(near)[0] <= limit else ""
