"""Reading and writing files so that a failure loses nothing and a no-op touches nothing."""

from __future__ import annotations

import os

import _kiln_host


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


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


def entries(folder: str) -> list[str]:
    """The paths in a folder, in order and without hidden ones. There are none in a missing one."""
    if not os.path.isdir(folder):
        return []
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder))
            if not name.startswith(".") and name != "__pycache__"]


def folders_under(top: str) -> list[str]:
    """`top` and the folders inside it, each once however it is linked to."""
    found = [top]
    seen = {os.path.realpath(top)}
    for folder in found:
        for path in entries(folder):
            if os.path.isdir(path) and os.path.realpath(path) not in seen:
                seen.add(os.path.realpath(path))
                found.append(path)
    return found


def python_files_under(top: str) -> list[str]:
    return [path for folder in folders_under(top) for path in entries(folder)
            if path.endswith(".py") and os.path.isfile(path)]
