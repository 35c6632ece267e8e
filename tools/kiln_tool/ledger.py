"""Noticing the changes to C that a build tool does not.

Ninja and Make compile again when an input is newer than its object. So they miss an older file that
is moved into place, a link that is pointed elsewhere, and a new header that is found before the one
that they know of. A ledger says which file each path led to at the last build, and what each folder
held. No file can be changed or swapped without a new ctime or inode, so none has to be read.
"""

from __future__ import annotations

import os
import time

from kiln_tool import files

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".def")


def modified(path: str) -> int:
    """A missing file is older than any."""
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return -1


def is_missed(changed: list[str], objects: list[str]) -> bool:
    """Whether one of the files that have changed might pass for older than its object."""
    times = [modified(path) for path in changed if os.path.isfile(path)]
    return bool(times) and min(times) <= max(map(modified, objects), default=0)


def identity(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


class Ledger:
    """On disk it is a row of paths and what was noted of each, with a NUL after every field. A
    folder's path ends in a slash, and its note is its listing. Ledgers that are read together may
    share `notes`, so that each path is looked at once."""

    def __init__(self, path: str, notes: dict[str, str] | None = None) -> None:
        self._path = path
        self.exists = os.path.isfile(path)
        fields = (files.read(path) if self.exists else b"").decode(errors="surrogateescape")
        pieces = fields.split("\0")
        self._before = dict(zip(pieces[::2], pieces[1::2]))
        notes = {} if notes is None else notes
        notes.update({each: self._note(each) for each in self._before if each not in notes})
        self._now = {each: notes[each] for each in self._before}

    def _note(self, path: str) -> str:
        return "/".join(listing(path)) if path.endswith("/") else identity(path)

    def is_outdated(self) -> bool:
        return self._now != self._before

    def changed(self) -> list[str]:
        return [path for path, note in self._now.items()
                if note != self._before[path] and not path.endswith("/")]

    def _steps(self) -> set[str]:
        """The names that an #include could have on its way to one of the files."""
        return {step for path in self._now if not path.endswith("/") for step in path.split("/")}

    def has_new_header(self) -> bool:
        """Whether a folder has gained what an #include might find."""
        gained = [(folder, name) for folder, note in self._now.items()
                  if folder.endswith("/") and note != self._before[folder]
                  for name in set(note.split("/")) - set(self._before[folder].split("/")) - {""}]
        steps = self._steps() if gained else set()
        return any(name.endswith(HEADER_SUFFIXES)
                   or name in steps and (os.path.isdir(folder + name) or "." in name)
                   for folder, name in gained)

    def start_afresh(self) -> int:
        """Forgets every path, and returns the time, for watch()."""
        self._now = {}
        return time.time_ns()

    def watch(self, paths: list[str], began: int | None = None) -> None:
        """A file that was changed after the build `began` is noted as unknown."""
        for path in paths:
            if path not in self._now:
                note = identity(path)
                is_late = began is not None and note and int(note.rpartition(" ")[2]) > began
                self._now[path] = "unknown" if is_late else note

    def watch_folders(self, folders: list[str]) -> None:
        """Also those within them by which an #include could reach a file of a known name."""
        steps, seen = self._steps(), set()
        waiting = [folder.rstrip("/") + "/" for folder in folders]
        for folder in waiting:
            names = self._now.setdefault(folder, self._note(folder)).split("/")
            if os.path.realpath(folder) not in seen:
                seen.add(os.path.realpath(folder))
                waiting += [f"{folder}{name}/" for name in names if name and name in steps
                            and os.path.isdir(folder + name)
                            and not files.is_build_folder(folder + name)]

    def save(self) -> None:
        text = "".join([f"{path}\0{note}\0" for path, note in self._now.items()])
        files.write(self._path, text.encode(errors="surrogateescape"))
