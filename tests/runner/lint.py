"""clang-format and clang-tidy for C, and flake8 and mypy for Python. Any finding is a failure."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from .cases import Case, Failure
from .process import BUILD_SECONDS, CPYTHON, ROOT, output_of, run
from .sources import source_files

PICOLIBC = "/usr/lib/picolibc/arm-none-eabi/include"


def check(*command: str | Path) -> None:
    output_of(*command, seconds=BUILD_SECONDS)


def check_format(files: list[Path]) -> None:
    outcome = run("clang-format", "--dry-run", "--Werror", "--ferror-limit=1", *files)
    if outcome.status != 0:
        findings = [line for line in outcome.errors.splitlines() if "error" in line]
        raise Failure("\n".join([*findings, "`clang-format -i FILE` mends a file"]))


def flags_for(path: Path) -> list[str]:
    """What a board's build adds to compile_flags.txt."""
    folder = path.parent.name
    if folder not in ("bare-metal", "semihosting", "cortex-m", "cortex-a", "nrf51"):
        return []
    cpu = "cortex-a7" if folder == "cortex-a" else "cortex-m0"
    return ["--target=arm-none-eabi", f"-mcpu={cpu}", "-mthumb", f"-isystem{PICOLIBC}",
            "-DCPU_PERIPHERALS=0xA00000", "-DNRF51_TX=1", "-DNRF51_RX=2", "-DNRF51_LOW=0"]


def check_types() -> None:
    """The library is checked by its paths, because its own names are those of Python's library."""
    stubs = [path for path in source_files(".pyi") if path.is_relative_to(ROOT / "modules")]
    mypy = CPYTHON, "-m", "mypy"
    check(*mypy, "tools", "bench/compare.py", "bench/speed.py", "bench/chart.py",
          "bench/scaling.py",
          "tests/run.py", "tests/runner")
    for example in sorted(ROOT.glob("examples/*/main.py")):
        check(*mypy, example.parent, *stubs)
    library = [path for path in source_files(".py")
               if path.is_relative_to(ROOT / "modules") and path.name != "manifest.py"]
    output_of(*mypy, "--explicit-package-bases", *library, seconds=BUILD_SECONDS,
              variables={"MYPYPATH": ":".join(str(path.parent) for path in stubs)})


def cases(chosen: list[Path]) -> Iterator[Case]:
    """The tools' settings are in their own files at the root, where editors find them too."""
    c_files = [path for path in chosen if path.suffix in (".c", ".h")]
    python_files = [path for path in chosen if path.suffix in (".py", ".pyi")]
    if c_files:
        yield Case("clang-format", check_format, c_files)
    if python_files:
        yield Case("flake8", check, CPYTHON, "-m", "flake8", "--jobs=1", *python_files)
        yield Case("mypy", check_types)
    for path in c_files:
        if path.suffix == ".c":
            yield Case(f"clang-tidy {path.relative_to(ROOT)}", check, "clang-tidy", "--quiet",
                       *[f"--extra-arg={flag}" for flag in flags_for(path)], path)


def find() -> list[Path]:
    return source_files(".c", ".h", ".py", ".pyi")
