"""Reading and writing files so that a failure loses nothing and a no-op touches nothing."""

from __future__ import annotations

import hashlib
import os

import _kiln_host

from kiln_tool.errors import BuildError, shown

MOST_FOLDERS = 100_000
BOOKKEEPING = ("__pycache__", ".git", ".hg", ".svn")
BUILD_SIGNS = (".work/lock", ".work/c", "CMakeCache.txt")


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def source_lines(source: bytes) -> list[str]:
    """As the compiler counts them, to be shown. A str would be split at a form feed too."""
    return [line.decode("utf-8", "replace")
            for line in source.removeprefix(b"\xef\xbb\xbf").splitlines()]


def digest(text: str) -> str:
    """A file's name that stands for any text."""
    return hashlib.new("sha256", os.fsencode(text)).hexdigest()[:16]


def holds(path: str, data: bytes) -> bool:
    return os.path.isfile(path) and read(path) == data


def write(path: str, data: bytes, executable: bool = False) -> bool:
    """Replaces a file in one step, unless it already holds `data`. Returns whether it did."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe must be written to, not replaced.
        with open(path, "wb") as file:
            file.write(data)
        return True
    path = os.path.realpath(path)
    if holds(path, data):
        if executable and not os.stat(path).st_mode & 0o100:
            _kiln_host.make_executable(path)
        return False
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".kiln-{os.getpid()}.tmp")
    try:
        with open(temporary, "wb") as file:
            file.write(data)
        if executable:
            _kiln_host.make_executable(temporary)
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)
    return True


def relative(path: str, folder: str) -> str | None:
    """`path` from `folder`, or None when it is not inside it. Both are absolute."""
    prefix = folder.rstrip("/") + "/"
    return path[len(prefix):] if path.startswith(prefix) else None


def entries(folder: str, hidden: bool = False) -> list[str]:
    """The paths in a folder, in order. There are none in a missing one."""
    if not os.path.isdir(folder):
        return []
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder))
            if (hidden or not name.startswith(".")) and name not in BOOKKEEPING]


def is_build_folder(folder: str) -> bool:
    """Whether Kiln or CMake builds there."""
    inner = entries(folder) if os.path.basename(folder) == "build" else []
    return any(os.path.exists(os.path.join(each, sign))
               for each in [folder] + inner for sign in BUILD_SIGNS)


def folders_under(top: str, hidden: bool = False) -> list[str]:
    """`top` and the folders inside it, by every path that does not go round in a circle."""
    found = [(top, [os.path.realpath(top)])]
    for folder, route in found:
        for path in filter(os.path.isdir, entries(folder, hidden)):
            real = os.path.realpath(path)
            if not (any(relative(each + "/", real) is not None for each in route)
                    or is_build_folder(path)):
                found.append((path, route + [real]))
        if len(found) > MOST_FOLDERS:
            raise BuildError(f"'{shown(top)}' has more than {MOST_FOLDERS:,} folders, counting "
                             "each path by which links lead to one")
    return [folder for folder, _ in found]


def python_files_under(top: str) -> list[str]:
    return [path for folder in folders_under(top) for path in entries(folder)
            if path.endswith(".py") and os.path.isfile(path)]
