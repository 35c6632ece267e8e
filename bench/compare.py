"""Times the programs in this folder on Kiln, MicroPython, CPython and Lua.

The runtimes take turns, so that a busy spell on the machine slows them alike, and each keeps its
best CPU time. Every run's output must equal CPython's.
"""

from __future__ import annotations

import argparse
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
TIME_LIMIT = 120


@dataclass(frozen=True)
class Runtime:
    name: str
    command: tuple[str, ...]
    suffix: str = ".py"


CPYTHON = Runtime("CPython", ("/usr/bin/python3",))
MICROPYTHON = Runtime("MicroPython", ("micropython", "-X", "heapsize=16M"))
LUA = Runtime("Lua", ("lua5.4",), ".lua")

Times = dict[Runtime, float]


def children_cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(runtime: Runtime, program: str) -> tuple[float, bytes]:
    command = [*runtime.command, str(FOLDER / (program + runtime.suffix))]
    before = children_cpu_time()
    try:
        output = subprocess.check_output(command, timeout=TIME_LIMIT)
    except (OSError, subprocess.SubprocessError) as error:
        sys.exit(f"{runtime.name} failed on {program}: {error}")
    return children_cpu_time() - before, output


def measure(runtimes: list[Runtime], program: str, rounds: int) -> Times:
    best = dict.fromkeys(runtimes, float("inf"))
    for _ in range(rounds):
        outputs = {}
        for runtime in runtimes:
            seconds, outputs[runtime] = run_once(runtime, program)
            best[runtime] = min(best[runtime], seconds)
        for runtime, output in outputs.items():
            if output != outputs[CPYTHON]:
                sys.exit(f"{program}: {runtime.name} printed {output!r}, not {outputs[CPYTHON]!r}")
    return best


def print_row(title: str, times: Times) -> None:
    cells = [f"{each:9.3f} s {times[MICROPYTHON] / each:5.2f}x" for each in times.values()]
    print(f"{title:15}" + "".join(cells), flush=True)


def main() -> None:
    known = sorted(path.stem for path in FOLDER.glob("*.lua"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kiln", help="the executable to measure")
    parser.add_argument("programs", nargs="*", help=f"some of: {', '.join(known)}")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for program in set(options.programs) - set(known):
        parser.error(f"there is no program {program!r}")

    kiln = Runtime("Kiln", (options.kiln,))
    runtimes = [kiln, MICROPYTHON, CPYTHON, LUA]
    print(f"CPU time, best of {options.rounds}, and speed as a multiple of MicroPython's\n")
    print(" " * 15 + "".join(f"{runtime.name:>18}" for runtime in runtimes))
    rows = []
    for program in options.programs or known:
        rows.append(measure(runtimes, program, options.rounds))
        print_row(program, rows[-1])
    means = {each: statistics.geometric_mean(row[each] for row in rows) for each in runtimes}
    print_row("geometric mean", means)
    print()
    for peer in runtimes[1:]:
        print(f"Kiln is {means[peer] / means[kiln]:.2f} times as fast as {peer.name}.")


if __name__ == "__main__":
    main()
