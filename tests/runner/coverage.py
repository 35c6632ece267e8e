"""`make coverage`: the share of the lines of src/ that the tests run, by gcov."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from pathlib import Path

from . import builds, programs
from .cases import Report
from .main import Choice, build_and_run
from .process import ROOT, TESTS, output_of

LEAST = 95
COVERAGE = builds.Configuration("coverage", "-O0 --coverage")


def lines_run(folder: Path) -> dict[Path, dict[int, bool]]:
    notes = sorted((folder / "CMakeFiles/kiln.dir/src").rglob("*.gcno"))
    lines: dict[Path, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for report in output_of("gcov", "--json-format", "--stdout", *notes).splitlines():
        for file in json.loads(report)["files"]:
            path = ROOT / file["file"].removeprefix("kiln/")  # the build's name for the root
            for line in file["lines"]:
                lines[path][line["line_number"]] |= line["count"] > 0
    return {path: found for path, found in lines.items() if path.is_relative_to(ROOT / "src")}


def main() -> int:
    for counts in COVERAGE.folder.rglob("*.gcda"):
        counts.unlink()
    report = Report()
    build_and_run(report, Choice({"scripts", "frozen", "api", "examples"}, [], False), [COVERAGE])
    runs_python = [TESTS / f"tools/test_{name}.py" for name in ("command_line", "repl", "profile")]
    report.run("coverage: tools", programs.tools(runs_python, COVERAGE.folder / "kiln"))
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
