"""Showing a failed `assert`, whose source is here and not in the product that was tested."""

from __future__ import annotations

import os
import re

from kiln_tool import files

PLACE = re.compile(r'  File "(.*)", line (\d+), in ')
MOST_LINES = 12  # of one statement


def is_whole(statement: list[str]) -> bool:
    try:
        compile("async def _():\n " + "\n".join(statement), "", "exec")
    except SyntaxError:
        return False
    return True


def statement_at(path: str, number: int) -> list[str]:
    """The lines of the statement that starts on a line, without its indentation."""
    lines = files.source_lines(files.read(path))[number - 1:][:MOST_LINES] or [""]
    indent = lines[0][:len(lines[0]) - len(lines[0].lstrip())]
    lines = [line.removeprefix(indent) for line in lines]
    return next((lines[:end] for end in range(1, len(lines) + 1) if is_whole(lines[:end])),
                lines[:1])


def quoted(folder: str, output: list[str]) -> list[str]:
    """The `assert` at which the last traceback in some output ends, if it does end at one."""
    places = [found for line in output if (found := PLACE.match(line))]
    path = os.path.join(folder, places[-1][1]) if places else ""
    statement = statement_at(path, int(places[-1][2])) if os.path.isfile(path) else []
    return statement if statement and re.search(r"(^|[:;])\s*assert\b", statement[0]) else []
