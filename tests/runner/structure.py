"""The rules of the source tree: who may include whom, and what the core's objects may hold."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .cases import Case, Failure
from .process import ROOT, output_of
from .sources import source_files

SOURCE = ROOT / "src"
PRIVATE = (SOURCE, ROOT / "include/kiln/private")

OBJECTS = {"core", "heap", "object", "number", "text", "container"}
MAY_INCLUDE = {
    "core": {"core"},
    "heap": {"core", "heap"},
    **dict.fromkeys(("object", "number", "text", "container"), OBJECTS),
    "bytecode": OBJECTS | {"bytecode"},
    "compiler": OBJECTS | {"bytecode", "compiler"},
    "vm": OBJECTS | {"bytecode", "vm"},
    "system": OBJECTS | {"bytecode", "compiler", "vm", "system"},
    "launch": {"launch"},
}
OUTSIDERS = ("modules", "chips", "boards", "ports", "examples")

# Const data that holds addresses is writable only until a loader has relocated it.
RELOCATED = re.compile(r"\.data\.rel\.ro.*|kiln_(modules|records|symbols)")
FORBIDDEN_CALLS = re.compile(
    r"(m|c|re)alloc|free|_?exit|abort|__assert_fail|getenv|setlocale|strto\w+|__ctype\w+"
    r"|\w*printf\w*|f?puts|f?putc|putchar|fopen|fwrite|std(in|out|err)"
)


def c_files(folder: Path) -> list[Path]:
    return [path for path in source_files(".c", ".cpp", ".h") if path.is_relative_to(folder)]


def includes(file: Path) -> Iterator[Path]:
    """The files of this tree that a file includes."""
    text = file.read_text(encoding="utf-8")
    for name in re.findall(r'(?m)^\s*#\s*include\s*[<"](.+?)[>"]', text):
        places = (folder / name for folder in (file.parent, SOURCE, ROOT / "include"))
        yield from [place.resolve() for place in places if place.exists()][:1]


def require_none(problems: list[str]) -> None:
    if problems:
        raise Failure("\n".join(problems).replace(f"{ROOT}/", ""))


def check_layer(folder: Path) -> None:
    if folder.name not in MAY_INCLUDE:
        raise Failure(f"src/{folder.name} has no place among the layers of {__file__}")
    allowed = [ROOT / "include", *(SOURCE / name for name in MAY_INCLUDE[folder.name])]
    require_none(
        [
            f"{file} includes {header}"
            for file in c_files(folder)
            for header in includes(file)
            if not any(header.is_relative_to(each) for each in allowed)
        ]
    )


def check_public_only(folder: Path) -> None:
    problems = []
    for file in c_files(folder):
        for header in includes(file):
            if any(header.is_relative_to(each) for each in PRIVATE):
                problems.append(f"{file} includes {header}")
        names = re.findall(r"\b(?:kn_|KN_|Kn[A-Z])\w*", file.read_text(encoding="utf-8"))
        problems += [f"{file} uses {name}" for name in sorted(set(names))]
    require_none(problems)


def writable_data(file: Path) -> list[str]:
    """The writable sections that are not empty, and the common symbols, which have no section."""
    headers = output_of("readelf", "--wide", "--section-headers", file)
    sections = re.findall(r"\] (\S+) +\S+ +\w+ \w+ (\w+) \w+ +W", headers)
    found = [name for name, size in sections if int(size, 16) and not RELOCATED.fullmatch(name)]
    return found + re.findall(r"(?m)^(\S+) C ", output_of("nm", "--portability", file))


def core_objects(build: Path) -> dict[Path, Path]:
    folder = build / "CMakeFiles/kiln.dir"
    return {file: folder / f"{file.relative_to(ROOT)}.o" for file in SOURCE.glob("*/*.c")
            if file.parent.name != "launch"}


def check_no_globals(build: Path) -> None:
    require_none(
        [
            f"{source} has writable data in {name}"
            for source, file in core_objects(build).items()
            for name in writable_data(file)
        ]
    )


def check_globals_would_be_seen() -> None:
    """Shows that the check above can fail, for every kind of global."""
    for kind in "int n", "int n = 1", "static int n", "_Thread_local int n", "const char *n = \"\"":
        with tempfile.TemporaryDirectory() as folder:
            source, file = Path(folder, "global.c"), Path(folder, "global.o")
            source.write_text(f"{kind};\nvoid *address(void) {{ return &n; }}\n")
            output_of("gcc", "-c", "-fcommon", "-fdata-sections", source, "-o", file)
            if not writable_data(file):
                raise Failure(f"`{kind};` would go unnoticed")


def check_library_calls(build: Path) -> None:
    require_none(
        [
            f"{source} uses {name}"
            for source, file in core_objects(build).items()
            for name in output_of("nm", "--undefined-only", "--just-symbols", file).split()
            if FORBIDDEN_CALLS.fullmatch(name) and not name.startswith(("kn_", "kiln_"))
        ]
    )


def cases(build: Path) -> Iterator[Case]:
    for folder in sorted(path for path in SOURCE.iterdir() if path.is_dir()):
        yield Case(f"src/{folder.name} includes only lower layers", check_layer, folder)
    for name in OUTSIDERS:
        yield Case(f"{name}/ uses only the public API", check_public_only, ROOT / name)
    yield Case("src/ has no writable global", check_no_globals, build)
    yield Case("a writable global would be seen", check_globals_would_be_seen)
    yield Case("src/ uses no allocator, stdio, locale or exit", check_library_calls, build)
