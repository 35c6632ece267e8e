"""Every allocation fails once: see tests/faults/inject.c."""

from __future__ import annotations

import re
from pathlib import Path

from . import programs, scripts
from .builds import Configuration
from .cases import Case, Failure, Result
from .process import BUILD_SECONDS, ENVIRONMENT, TESTS, run_in_scratch

EVERY = 1000000
# A few of its programs allocate without end, so only so many of each VM's allocations fail.
MOST = {"test_limits": 600}
# These open no VM, or open it on a thread, which cannot fork, or spend their time waiting.
LEFT_OUT = """test_big_sectors test_blocking test_gpiochip test_imx test_littlefs
    test_threads""".split()
# Each trial is a fork, which takes the longer the more freed memory the sanitizer holds back.
ASAN_OPTIONS = ENVIRONMENT["ASAN_OPTIONS"] + ":quarantine_size_mb=8"
# These catch no exception so broadly that a MemoryError would go unseen.
SCRIPTS = (TESTS / "faults/scripts.txt").read_text().split()


def check(plan: str, *command: str | Path) -> Result:
    variables = {"KILN_FAULTS": plan, "ASAN_OPTIONS": ASAN_OPTIONS}
    outcome = run_in_scratch(*command, seconds=BUILD_SECONDS, variables=variables)
    vms = re.findall(r"(?m)^Failed allocations: (\d+) of (\d+)", outcome.errors)
    count, in_all = (sum(int(vm[side]) for vm in vms) for side in (0, 1))
    if outcome.status != 0 or not count:
        raise Failure(f"{outcome.errors}status {outcome.status}, after {count} allocations")
    return Result(text=f"{Path(command[-1]).name}: {count:,} of {in_all:,} allocations")


def cases(configuration: Configuration) -> list[Case]:
    stride, tests = configuration.fault_stride, configuration.folder / "tests"
    if not stride:
        return []
    strictly = f"{stride} {EVERY} 1"
    found = [Case(folder.name, check, strictly, tests / f"examples/example_{folder.name}")
             for folder in programs.find_examples()]
    if stride == 1:
        found += [Case(source.name, check, f"1 {MOST.get(source.stem, EVERY)} 0",
                       tests / "api" / source.stem)
                  for source in programs.find_api() if source.stem not in LEFT_OUT]
    for script in (TESTS / "scripts" / name for name in SCRIPTS[::stride]):
        found.append(Case(scripts.name_of(script), check, strictly, tests / "run_script", script))
    return found
