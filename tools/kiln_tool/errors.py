"""What stops a build, worded as compilers word it so that editors can jump to the place."""

from __future__ import annotations

import os


def shown(path: str) -> str:
    """A path as a message gives it: from the current folder, when it is inside it."""
    here = os.getcwd().rstrip("/") + "/"
    return path[len(here):] if path.startswith(here) else path


def diagnostic(kind: str, message: str, file: str | None, line: int | None) -> str:
    place = "kiln" if file is None else shown(file)
    if file is not None and line is not None:
        place += f":{line}"
    return f"{place}: {kind}: {message}"


class BuildError(Exception):
    """A fault in the user's input. The command prints it without a traceback."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return diagnostic("error", self.message, self.file, self.line)
