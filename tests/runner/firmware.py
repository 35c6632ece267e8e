"""Building firmware, and the script tests on a Cortex-M3 in QEMU."""

from __future__ import annotations

from pathlib import Path

from . import scripts
from .builds import GENERATOR, HOST_FOLDER
from .cases import Case, once
from .process import BUILD_SECONDS, TESTS, expect, output_of, run

WORK = HOST_FOLDER / "test/firmware"
NOT_ON_A_BOARD = b"\n# Not on a board: "


def build(product: Path, board: str) -> Path:
    """Returns the image. Nothing is written into the product's folder."""
    folder = WORK / product.name
    image = folder / f"{board}.elf"
    output_of(GENERATOR, "build", product, "--board", board, "--build-dir", folder, "-o", image,
              seconds=BUILD_SECONDS)
    return image


def suits_a_board(script: Path) -> bool:
    text = b"\n" + script.read_bytes()
    return NOT_ON_A_BOARD not in text and scripts.NOT_FROZEN not in text


@once
def image_of_scripts(board: str) -> Path:
    """One image has them all, as `scripts.SUBJECT.NAME`."""
    output_of(GENERATOR, "freeze", "-o", WORK / "frozen_scripts.c", "--root", TESTS,
              *filter(suits_a_board, scripts.find()))
    return build(TESTS / "boards/products/scripts", board)


def check_script(script: Path) -> None:
    image = image_of_scripts("mps2-an385")
    outcome = run(
        *"qemu-system-arm -M mps2-an385 -nic none -display none -serial stdio".split(),
        *("-semihosting-config", "enable=on,target=native", "-kernel", image),
        typed=f"scripts.{script.parent.name}.{script.stem}\n".encode())
    expect(scripts.expected(script), outcome.with_plain_line_ends())


def scripts_on_board(chosen: list[Path]) -> list[Case]:
    return [Case(scripts.name_of(script), check_script, script)
            for script in filter(suits_a_board, chosen)]
