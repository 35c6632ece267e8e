"""`make coverage`: the share of the lines of src/ that the tests run, by gcov."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from pathlib import Path

from . import builds, cpython
from .cases import Case, Report
from .main import Choice, build_and_run
from .process import ROOT, output_of

LEAST = 95
COVERAGE = builds.Configuration("coverage", "-O0 --coverage -fprofile-update=atomic")


def lines_run(folder: Path) -> dict[Path, dict[int, bool]]:
    notes = sorted((folder / "CMakeFiles/kiln.dir/src").rglob("*.gcno"))
    lines: dict[Path, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for report in output_of("gcov", "--json-format", "--stdout", *notes).splitlines():
        for file in json.loads(report)["files"]:
            for line in file["lines"]:
                lines[(folder / file["file"]).resolve()][line["line_number"]] |= line["count"] > 0
    return {path: found for path, found in lines.items() if path.is_relative_to(ROOT / "src")}


def main() -> int:
    for counts in COVERAGE.folder.rglob("*.gcda"):
        counts.unlink()
    report = Report()
    build_and_run(report, Choice({"scripts", "frozen", "api", "examples"}, [], False), [COVERAGE])
    report.run("coverage: cpython", [Case(name, cpython.check, name, COVERAGE.folder / "kiln")
                                     for name in cpython.LANGUAGE])
    lines = lines_run(COVERAGE.folder)
    for path, found in sorted(lines.items()):
        missed = [number for number, is_run in sorted(found.items()) if not is_run]
        if missed:
            print(f"{path.relative_to(ROOT)} never ran:", *missed)
    every = [is_run for found in lines.values() for is_run in found.values()]
    share = 100 * sum(every) / len(every)
    print(f"{sum(every):,} of {len(every):,} lines ran: {share:.1f}%, and it must be {LEAST}%")
    return share < LEAST or report.failed != 0


if __name__ == "__main__":
    sys.exit(main())
