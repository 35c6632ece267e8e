"""Script tests: a program's output and exit status, against CPython's or a .out file."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from .cases import Case, Failure
from .process import CPYTHON, TESTS, Outcome, expect, run_in_scratch

NOT_FROZEN = b"\n# Not frozen: "


def find() -> list[Path]:
    return sorted(TESTS.glob("scripts/*/*.py"))


@cache
def expected(script: Path) -> Outcome:
    recorded = script.with_suffix(".out")
    if recorded.exists():
        outcome = Outcome(recorded.read_bytes().decode())
    else:
        outcome = run_in_scratch(CPYTHON, "-s", script)
    if not outcome.output:
        raise Failure(f"the script is expected to print nothing, so it tests nothing\n{outcome}")
    return outcome


def check(script: Path, *command: str | Path) -> None:
    expect(expected(script), run_in_scratch(*command))


def name_of(script: Path) -> str:
    return str(script.relative_to(TESTS.parent))


def from_source(scripts: list[Path], kiln: Path) -> list[Case]:
    return [Case(name_of(script), check, script, kiln, script) for script in scripts]


def frozen(scripts: list[Path], build: Path) -> list[Case]:
    programs = build / "tests/frozen"
    return [
        Case(name_of(script), check, script, programs / f"frozen_{script.parent.name}", script.stem)
        for script in scripts
        if NOT_FROZEN not in b"\n" + script.read_bytes()
    ]
