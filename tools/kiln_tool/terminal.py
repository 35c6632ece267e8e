"""Colour, and the report of a build's progress."""

from __future__ import annotations

import os
import sys

COLOURS = {"red": "1;31", "green": "32", "yellow": "1;33", "cyan": "36"}


def is_terminal(stream: object) -> bool:
    return getattr(stream, "isatty", bool)() and os.getenv("TERM") != "dumb"


def painted(text: str, colour: str, stream: object = None) -> str:
    """For standard output, unless another stream is named."""
    if os.getenv("NO_COLOR") or not is_terminal(stream or sys.stdout):
        return text
    return f"\x1b[{COLOURS[colour]}m{text}\x1b[0m"


class Progress:
    """On a terminal each step replaces the last. Elsewhere, steps are shown only if `logged`."""

    WIDTH = 79

    def __init__(self, verbose: bool = False, quiet: bool = False, logged: bool = False) -> None:
        self.verbose = verbose
        self._in_place = is_terminal(sys.stderr) and not quiet and not verbose
        self._logged = logged and not quiet and not verbose
        self._shown = 0

    def show(self, text: str) -> None:
        if self._in_place:
            print("\r" + text[:self.WIDTH].ljust(self._shown), end="", file=sys.stderr, flush=True)
            self._shown = min(len(text), self.WIDTH)
        elif self._logged:
            print(text, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * self._shown + "\r", end="", file=sys.stderr, flush=True)
        self._shown = 0
