"""clang-format and clang-tidy for C, and flake8 and mypy for Python. Any finding is a failure."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from .cases import Case, Failure
from .process import BUILD_SECONDS, CPYTHON, ROOT, output_of, run
from .sources import source_files


def check(*command: str | Path) -> None:
    output_of(*command, seconds=BUILD_SECONDS)


def check_format(files: list[Path]) -> None:
    outcome = run("clang-format", "--dry-run", "--Werror", "--ferror-limit=1", *files)
    if outcome.status != 0:
        findings = [line for line in outcome.errors.splitlines() if "error" in line]
        raise Failure("\n".join([*findings, "`clang-format -i FILE` mends a file"]))


def cases(chosen: list[Path]) -> Iterator[Case]:
    """The tools' settings are in their own files at the root, where editors find them too."""
    c_files = [path for path in chosen if path.suffix in (".c", ".h")]
    python_files = [path for path in chosen if path.suffix in (".py", ".pyi")]
    if c_files:
        yield Case("clang-format", check_format, c_files)
    if python_files:
        yield Case("flake8", check, CPYTHON, "-m", "flake8", "--jobs=1", *python_files)
        yield Case("mypy", check, CPYTHON, "-m", "mypy")
    for path in c_files:
        if path.suffix == ".c":
            yield Case(f"clang-tidy {path.relative_to(ROOT)}", check, "clang-tidy", "--quiet", path)


def find() -> list[Path]:
    return source_files(".c", ".h", ".py", ".pyi")
