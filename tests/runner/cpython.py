"""CPython's own tests, read in place from Debian's libpython3.11-testsuite.

tests/cpython/drive.py runs each file. tests/cpython/expected.txt lists every method that does not
pass, so one that stops passing is a failure. `python3 -m runner.cpython`, in tests/, writes that
list again, and prints the figures.
"""

from __future__ import annotations

import signal
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from .builds import GENERATOR, NORMAL, Configuration
from .cases import CORES, Case, Failure, Result
from .process import TESTS, run_in_scratch

FOLDER = TESTS / "cpython"
EXPECTED = FOLDER / "expected.txt"

LANGUAGE = """grammar scope class super property decorators generators yield_from coroutines
    asyncgen with raise exception_variations except_star patma fstring named_expressions
    positional_only_arg keywordonlyarg augassign binop richcmp iter slice range bool int long float
    complex list tuple dict dictviews set bytes unicode format sort subclassinit""".split()
LIBRARY = """__future__ abc argparse array base64 binascii bisect builtin cmath codecs collections
    contextlib contextlib_async copy csv dataclasses datetime defaultdict deque enum errno
    exception_group functools hashlib heapq itertools json logging math memoryio memoryview operator
    ordered_dict pathlib posixpath random re string struct time traceback types typing unicodedata
    userdict userlist userstring warnings weakref weakset zlib""".split()
MODULES = {"datetime": "test.datetimetester"}

Verdicts = dict[str, tuple[str, str]]  # by method: pass, fail or out, and a note


def verdicts_of(name: str, kiln: Path, *options: str) -> Verdicts:
    """A method that crashes or hangs has failed, and the run goes on after it. One that only
    comes when the time is nearly up gets a run of its own."""
    found: Verdicts = {}
    resume: list[str] = []
    while True:
        outcome = run_in_scratch("timeout", "-sKILL", "40", kiln, FOLDER / "drive.py",
                                 MODULES.get(name, "test.test_" + name), *options, *resume)
        lines = [(line.split(" ", 3) + [""])[1:4] for line in outcome.output.split("\n")
                 if line.startswith("@ ")]
        if not lines:
            raise Failure(f"test_{name} did not load\n{outcome.errors}")
        for verdict, method, note in lines:
            if verdict != "end":
                found[method] = ("fail", "crashed") if verdict == "start" else (verdict, note)
        if lines[-1][0] == "end":
            return found
        ended = [method for verdict, method, _ in lines if verdict != "start"]
        is_late = outcome.status == -signal.SIGKILL and ended
        resume = ["-from", ended[-1] if is_late else lines[-1][1]]


def figures(verdicts: Verdicts) -> str:
    counts = Counter(verdict for verdict, _ in verdicts.values())
    counted = counts["pass"] + counts["fail"]
    return (f"{counts['pass']:5} of {counted:5} {counts['pass'] / max(counted, 1):7.1%}"
            f"{counts['out']:5} left out")


@cache
def not_passing() -> set[str]:
    return {line.split()[1] for line in EXPECTED.read_text().splitlines()}


def check(name: str, configuration: Configuration) -> Result:
    options = ["-v"] if configuration is NORMAL else ["-v", "-light"]
    verdicts = verdicts_of(name, configuration.folder / "kiln", *options)
    broken = [f"{method} {note}" for method, (verdict, note) in verdicts.items()
              if verdict != "pass" and method not in not_passing() and note != "is heavy"]
    passed = sum(verdict == "pass" for verdict, _ in verdicts.values())
    return Result(passed, len(broken), "\n".join([f"{name:22}{figures(verdicts)}", *broken]))


def cases(configuration: Configuration) -> list[Case]:
    names = LANGUAGE + LIBRARY if configuration.cpython else []
    return [Case("test_" + name, check, name, configuration) for name in names]


def main(names: list[str]) -> None:
    """Given some files' names, it shows their failures and writes nothing."""
    def attempt(name: str) -> Verdicts:
        try:
            return verdicts_of(name, GENERATOR, "-v")
        except Failure as failure:
            return {"test_" + name: ("fail", " ".join(str(failure).splitlines()[-2:]))}

    chosen = names or LANGUAGE + LIBRARY
    with ThreadPoolExecutor(CORES) as pool:
        results = dict(zip(chosen, pool.map(attempt, chosen)))
    for name, verdicts in results.items():
        print(f"{name:22}{figures(verdicts)}")
        for method, (verdict, note) in verdicts.items():
            if names and verdict == "fail":
                print("   ", method.partition(".")[2], note)
    language = {method: verdict for name in LANGUAGE
                for method, verdict in results.get(name, {}).items()}
    print(f"{'The language':22}{figures(language)}")
    if not names:
        EXPECTED.write_text("".join(
            f"{verdict} {method} {note if verdict == 'out' else ''}".rstrip() + "\n"
            for verdicts in results.values() for method, (verdict, note) in verdicts.items()
            if verdict != "pass"))


if __name__ == "__main__":
    main(sys.argv[1:])
