"""The report of `kiln -X profile`, from the samples that command/profile.c takes."""

from __future__ import annotations

import linecache
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Samples = dict[tuple[Any, ...], int]

MOST_ROWS = 15


def check(path: str) -> str:
    """Returns a name that still holds if the program changes its folder."""
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise SystemExit(f"kiln: cannot write the stacks to '{path}'")
    return os.path.abspath(path)


def title(code: Any) -> str:
    return f"{code.co_qualname} ({os.path.basename(code.co_filename)}:{code.co_firstlineno})"


def add(totals: dict[Any, int], key: object, time: int) -> None:
    totals[key] = totals.get(key, 0) + time


def largest(totals: dict[Any, int]) -> list[Any]:
    return sorted(totals, key=lambda key: -totals[key])[:MOST_ROWS]


def tables(samples: Samples) -> list[str]:
    own: dict[Any, int] = {}
    within: dict[Any, int] = {}
    lines: dict[Any, int] = {}
    for stack, time in samples.items():
        add(own, stack[0], time)
        add(lines, (stack[0].co_filename, stack[1]), time)
        for code in set(stack[::2]):
            add(within, code, time)
    whole = sum(samples.values())
    rows = [f"Profile of {whole / 1e9:.2f} s of CPU time", "", "    own   in all  function"]
    rows += [f"{own.get(code, 0) / whole:7.1%}  {within[code] / whole:7.1%}  {title(code)}"
             for code in largest({code: own.get(code, 0) for code in within})]
    rows += ["", "    own  line"]
    rows += [f"{lines[file, line] / whole:7.1%}  {os.path.basename(file)}:{line}  "
             + linecache.getline(file, line).strip() for file, line in largest(lines)]
    return rows


def folded(samples: Samples) -> str:
    """A line for each stack, from its outermost call, and then its microseconds."""
    totals: dict[Any, int] = {}
    for stack, time in samples.items():
        names = [" ".join(title(code).replace(";", ":").split()) for code in stack[-2::-2]]
        add(totals, ";".join(names), time)
    return "".join(f"{stack} {totals[stack] // 1000}\n" for stack in sorted(totals))


def report(samples: Samples, stacks_file: str | None) -> None:
    samples = {stack: time for stack, time in samples.items() if stack and time}
    rows = tables(samples) if samples else ["The program ended before the first sample."]
    print(*rows, sep="\n", file=sys.__stderr__)
    if stacks_file:
        with open(stacks_file, "w", errors="backslashreplace") as file:
            file.write(folded(samples))
