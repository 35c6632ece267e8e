"""The runtime on a Cortex-M3: how much flash it takes, and that it runs there, under QEMU."""

from __future__ import annotations

from pathlib import Path

from . import scripts
from .cases import Case, Failure, Result
from .process import TESTS, expect, output_of, run

QEMU = (
    "qemu-system-arm -M mps2-an385 -nic none -display none -monitor none -serial none"
    " -semihosting-config enable=on,target=native -kernel"
)


def check_image(image: Path, has_compiler: bool) -> Result:
    symbols = output_of("arm-none-eabi-nm", "--just-symbols", image).split()
    if ("kn_compiler" in symbols) != has_compiler:
        raise Failure(f"the compiler is {'not ' if has_compiler else ''}linked")
    text, data = output_of("arm-none-eabi-size", image).splitlines()[1].split()[:2]
    flash = int(text) + int(data)
    kind = "with" if has_compiler else "without"
    return Result(text=f"Cortex-M3, {kind} the compiler: {flash:,} bytes of flash")


def check_run(image: Path) -> None:
    expect(scripts.expected(TESTS / "firmware/program.py"), run(*QEMU.split(), image))


def cases(build: Path) -> list[Case]:
    found = []
    for name, has_compiler in ("with_compiler", True), ("without_compiler", False):
        image = build / "tests/firmware" / name
        found.append(Case(f"{name} links", check_image, image, has_compiler))
        found.append(Case(f"{name} runs", check_run, image))
    return found
