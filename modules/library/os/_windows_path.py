"""The functions of os.path that differ on Windows, where a path may have a drive and either slash.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def splitdrive(path: str) -> tuple[str, str]:
    """A drive is a letter and a colon, or a server and its share."""
    text = path.replace("/", "\\")
    size = 2 if text[1:2] == ":" else 0
    if text.startswith("\\\\"):
        count = 6 if text.upper().startswith("\\\\?\\UNC\\") else 4
        size = len("\\".join(text.split("\\")[:count]))
    return path[:size], path[size:]


def _is_rooted(rest: str) -> bool:
    return rest.startswith(("\\", "/"))


def _names(rest: str) -> list[str]:
    return [name for name in rest.replace("/", "\\").split("\\") if name not in ("", ".")]


def normcase(path: str) -> str:
    return path.replace("/", "\\").lower()


def isabs(path: str) -> bool:
    return _is_rooted(path) or _is_rooted(splitdrive(path)[1])


def join(path: str, *paths: str) -> str:
    drive, rest = splitdrive(path)
    for next_drive, next_rest in map(splitdrive, paths):
        if _is_rooted(next_rest) or (next_drive and next_drive.lower() != drive.lower()):
            rest = ""
        elif rest and rest[-1] not in "\\/":
            rest += "\\"
        drive, rest = next_drive or drive, rest + next_rest
    return drive + "\\" * bool(rest and drive[-1:] not in ":" and not _is_rooted(rest)) + rest


def split(path: str) -> tuple[str, str]:
    drive, rest = splitdrive(path)
    start = max(rest.rfind("\\"), rest.rfind("/")) + 1
    return drive + (rest[:start].rstrip("\\/") or rest[:start]), rest[start:]


def dirname(path: str) -> str:
    return split(path)[0]


def basename(path: str) -> str:
    return split(path)[1]


def splitext(path: str) -> tuple[str, str]:
    name = path.replace("/", "\\").rpartition("\\")[2].lstrip(".")
    end = len(path) - len(name) + name.rfind(".") if "." in name else len(path)
    return path[:end], path[end:]


def normpath(path: str) -> str:
    drive, rest = splitdrive(path.replace("/", "\\"))
    kept: list[str] = []
    for name in _names(rest):
        if name == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif name != ".." or not _is_rooted(rest):
            kept.append(name)
    return drive + "\\" * _is_rooted(rest) + "\\".join(kept) or "."


def abspath(path: str) -> str:
    result = normpath(join(os.getcwd(), path))
    if not isabs(result):
        raise NotImplementedError(f"{path!r} is relative to the working folder of another drive")
    return result


def realpath(path: str, *, strict: bool = False) -> str:
    if strict:
        os.stat(path)
    result = folder = abspath(path)
    while basename(folder):
        if os.path.islink(folder):
            raise NotImplementedError(f"the symbolic link {folder!r} cannot be read on Windows")
        folder = dirname(folder)
    return result


def _shared_count(paths: list[str]) -> int:
    """Of the names with which all start."""
    if len({(normcase(drive), _is_rooted(rest)) for drive, rest in map(splitdrive, paths)}) != 1:
        raise ValueError("the paths must be on one drive, and all absolute or all relative")
    names: Any = [_names(splitdrive(normcase(each))[1]) for each in paths]
    return len(os.path.commonprefix(names))


def relpath(path: str, start: str | None = None) -> str:
    if not path:
        raise ValueError("no path specified")
    both = [abspath(path), abspath(start or ".")]
    down, up = (_names(splitdrive(each)[1])[_shared_count(both):] for each in both)
    return "\\".join([".."] * len(up) + down) or "."


def _commonpath(*paths: str) -> str:
    count = _shared_count(list(paths))
    drive, rest = splitdrive(paths[0].replace("/", "\\"))
    return drive + "\\" * _is_rooted(rest) + "\\".join(_names(rest)[:count])


def expanduser(path: str) -> str:
    is_own = path[:1] == "~" and (path == "~" or _is_rooted(path[1:]))
    return os.getenv("USERPROFILE", "~") + path[1:] if is_own else path


def expandvars(path: str) -> str:
    raise NotImplementedError("os.path.expandvars() is not available on Windows")


def ismount(path: str) -> bool:
    return not basename(abspath(path))


def _for_any_path(function: Any) -> Any:
    """The functions above take str alone."""
    def call(*paths: Any, **options: Any) -> Any:
        kinds = {isinstance(os.fspath(each), bytes) for each in paths if each is not None}
        if len(kinds) > 1:
            raise TypeError("Can't mix strings and bytes in path components")
        if options.get("start"):
            options["start"] = os.fsdecode(options["start"])
        result = function(*[os.fsdecode(each) for each in paths if each is not None], **options)
        if True not in kinds or isinstance(result, bool):
            return result
        return tuple(map(os.fsencode, result)) if isinstance(result, tuple) else os.fsencode(result)
    return call


MEMBERS = {function.__name__: _for_any_path(function) for function in (
    splitdrive, normcase, isabs, join, split, dirname, basename, splitext, normpath, abspath,
    realpath, relpath, expanduser, expandvars, ismount)}
MEMBERS.update(commonpath=lambda paths: _for_any_path(_commonpath)(*paths), sep="\\", pathsep=";",
               devnull="nul")
