"""The figures of heap and flash, which are exact, and what each may be."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from . import firmware
from .builds import GENERATOR, NORMAL, THIRTY_TWO_BIT, Configuration
from .cases import Case, Failure, Result
from .process import ROOT, TESTS, output_of

KIB = 1024
LIBRARY_MODULE = "dataclasses"
WEIGH_IMPORT = """
import gc, first
gc.collect()
before = gc.mem_alloc()
import {name}
gc.collect()
print(gc.mem_alloc() - before)
"""


class Figure(NamedTuple):
    title: str
    measure: Callable[[], int]
    target: int
    budget: int = 0  # what CI allows, where the target is not met

    def check(self) -> Result:
        found, allowed = self.measure(), self.budget or self.target
        if found > allowed:
            raise Failure(f"{self.title}: {found:,}, and it may be {allowed:,}")
        return Result(text=f"{self.title}: {found:,}")


@cache
def weights(configuration: Configuration, program: str = "weigh") -> list[int]:
    output = output_of(configuration.folder / "tests/frozen" / program)
    return [int(word) for word in output.split()]


def added_by_modules() -> int:
    return weights(THIRTY_TWO_BIT, "weigh_with_modules")[0] - weights(THIRTY_TWO_BIT)[0]


def frozen_share() -> int:
    """What the module imports has been imported already."""
    source = (ROOT / f"modules/library/{LIBRARY_MODULE}/{LIBRARY_MODULE}.py").read_text()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "first.py").write_text(source)
        Path(folder, "second.py").write_text(source)
        frozen, compiled = [
            int(output_of(GENERATOR, "-c", WEIGH_IMPORT.format(name=name),
                          variables={"KILNPATH": folder}))
            for name in (LIBRARY_MODULE, "second")]
    return -(-100 * frozen // compiled)


def flash(product: Path) -> Callable[[], int]:
    return lambda: firmware.build(product, "lm3s6965evb").with_suffix(".bin").stat().st_size


HEAP = {
    NORMAL: [
        Figure("Heap kept by the large frozen module, 64-bit", lambda: weights(NORMAL)[1], 2400),
        Figure(f"Heap kept by frozen `{LIBRARY_MODULE}`, % of its source's", frozen_share, 25),
    ],
    THIRTY_TWO_BIT: [
        Figure("Heap after opening, 32-bit", lambda: weights(THIRTY_TWO_BIT)[0], 2 * KIB),
        Figure("Heap that 50 modules without hooks add", added_by_modules, 0),
        Figure("Heap kept by the large frozen module, 32-bit",
               lambda: weights(THIRTY_TWO_BIT)[1], 1000),
        Figure("An instance with three attributes, 32-bit", lambda: weights(THIRTY_TWO_BIT)[2], 32),
    ],
}
FLASH = [
    Figure("Flash of the thermostat", flash(ROOT / "examples/thermostat"), 160 * KIB, 184 * KIB),
    Figure("Flash with the compiler and the prompt", flash(TESTS / "boards/products/prompt"),
           240 * KIB),
    Figure("Flash of an empty product, not tight", flash(TESTS / "boards/products/empty"),
           197 * KIB),
]


def cases(figures: list[Figure]) -> list[Case]:
    return [Case(figure.title, figure.check) for figure in figures]
