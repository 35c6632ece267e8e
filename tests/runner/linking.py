"""KILN_MODULE's registration survives each compiler, linker and way of linking."""

from __future__ import annotations

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .cases import Case
from .process import ROOT, TESTS, Outcome, expect, output_of, run

ARCHIVERS = {"gcc": "gcc-ar", "clang": "llvm-ar"}
LINKERS = ("bfd", "gold", "lld")
STYLES = {
    "PIE": ("-fPIE", "-pie"),
    "no PIE": ("-fno-PIE", "-no-pie"),
    "LTO": ("-flto",),
}
ALWAYS = ("-O2", "-ffunction-sections", "-fdata-sections", f"-I{ROOT}/include")


def check(build: Path, compiler: str, linker: str, style: str, archived: bool) -> None:
    flags = [*ALWAYS, *STYLES[style]]
    with tempfile.TemporaryDirectory() as folder:
        module, program = Path(folder, "module.o"), Path(folder, "host")
        output_of(compiler, *flags, "-c", TESTS / "linking/module.c", "-o", module)
        if archived:
            archive = Path(folder, "libmodule.a")
            output_of(ARCHIVERS[compiler], "rcs", archive, module)
            module = archive
            flags.append("-DFROM_ARCHIVE")
        inputs = TESTS / "linking/host.c", module, build / "libkiln.a"
        linking = f"-fuse-ld={linker}", "-Wl,--gc-sections", "-lm"
        output_of(compiler, *flags, *inputs, *linking, "-o", program)
        expect(Outcome("42 found\n"), run(program))


def cases(build: Path) -> Iterator[Case]:
    for compiler, linker, style in itertools.product(ARCHIVERS, LINKERS, STYLES):
        if (compiler, linker, style) == ("gcc", "lld", "LTO"):
            continue  # lld cannot read gcc's LTO objects at all
        for archived in False, True:
            name = f"{compiler}, {linker}, {style}, from an {'archive' if archived else 'object'}"
            yield Case(name, check, build, compiler, linker, style, archived)
