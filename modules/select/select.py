"""Waiting for descriptors. Tasks run meanwhile, as they do during a sleep."""

from __future__ import annotations

import errno

TYPE_CHECKING = False
if TYPE_CHECKING:
    from select import POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI
    from typing import Any
    _wait: Any = None


def _descriptor(file: Any) -> int:
    if not isinstance(file, int) and not hasattr(file, "fileno"):
        raise TypeError("argument must be an int, or have a fileno() method.")
    number = file if isinstance(file, int) else file.fileno()
    if number < 0:
        raise ValueError(f"file descriptor cannot be a negative integer ({number})")
    return number


class poll:
    def __init__(self) -> None:
        self._watched: dict[int, int] = {}

    def register(self, fd: Any, eventmask: int = POLLIN | POLLPRI | POLLOUT) -> None:
        self._watched[_descriptor(fd)] = eventmask

    def modify(self, fd: Any, eventmask: int) -> None:
        if _descriptor(fd) not in self._watched:
            raise OSError(errno.ENOENT, "No such file or directory")
        self.register(fd, eventmask)

    def unregister(self, fd: Any) -> None:
        del self._watched[_descriptor(fd)]

    def poll(self, timeout: float | None = None) -> list[tuple[int, int]]:
        return _wait(self._watched, -1 if timeout is None else timeout / 1000)


def select(rlist: Any, wlist: Any, xlist: Any, timeout: float | None = None,
           /) -> tuple[list[Any], ...]:
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    groups = [(list(rlist), POLLIN, POLLHUP | POLLERR), (list(wlist), POLLOUT, POLLERR),
              (list(xlist), POLLPRI, 0)]
    watched: dict[int, int] = {}
    for files, event, _ in groups:
        for number in map(_descriptor, files):
            watched[number] = watched.get(number, 0) | event
    ready = dict(_wait(watched, -1 if timeout is None else timeout))
    if POLLNVAL in ready.values():
        raise OSError(errno.EBADF, "Bad file descriptor")
    return tuple([[file for file in files if ready.get(_descriptor(file), 0) & (event | trouble)]
                  for files, event, trouble in groups])
