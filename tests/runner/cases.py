"""A case is one check. A report runs cases side by side and counts what they find."""

from __future__ import annotations

import os
import textwrap
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

CORES = len(os.sched_getaffinity(0))
MAX_LINES_SHOWN = 60


@dataclass(frozen=True)
class Result:
    """What a check found. A program that holds many tests counts them all."""

    passed: int = 1
    failed: int = 0
    text: str = ""


class Failure(Exception):
    """Raised by a check that fails."""


Key = TypeVar("Key")


def once(make: Callable[[Key], Path]) -> Callable[[Key], Path]:
    """For a program that many cases share: the first builds it, and all hear if that failed."""
    lock = threading.Lock()
    made: dict[Key, Path | Failure] = {}

    def shared(key: Key) -> Path:
        with lock:
            if key not in made:
                try:
                    made[key] = make(key)
                except Failure as failure:
                    made[key] = failure
        result = made[key]
        if isinstance(result, Failure):
            raise result
        return result

    return shared


class Case:
    def __init__(self, name: str, check: Callable[..., Result | None], *args: object) -> None:
        self.name = name
        self.check = partial(check, *args)

    def run(self) -> Result:
        try:
            return self.check() or Result()
        except Failure as failure:
            return Result(passed=0, failed=1, text=str(failure))


def shortened(text: str) -> str:
    lines = text.rstrip().splitlines()
    half = MAX_LINES_SHOWN // 2
    if len(lines) > MAX_LINES_SHOWN:
        lines[half:-half] = [f"... {len(lines) - MAX_LINES_SHOWN} more lines ..."]
    return "\n".join(lines)


class Report:
    def __init__(self) -> None:
        self.passed = 0
        self.failed = 0

    def run(self, title: str, cases: Iterable[Case]) -> bool:
        """Runs the cases, prints their failures and figures, and says whether all passed."""
        cases = list(cases)
        started = time.monotonic()
        passed = failed = 0
        with ThreadPoolExecutor(CORES) as pool:
            for case, result in zip(cases, pool.map(Case.run, cases)):
                passed += result.passed
                failed += result.failed
                if result.failed:
                    print(f"FAILED {title}: {case.name}")
                if result.text:
                    print(textwrap.indent(shortened(result.text), "    "), flush=True)
        if cases:
            verdict = f"{failed} of {passed + failed} FAILED" if failed else f"{passed or '':4} ok"
            print(f"{title:32}{verdict:>20}{time.monotonic() - started:8.1f} s", flush=True)
        self.passed += passed
        self.failed += failed
        return not failed
