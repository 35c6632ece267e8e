"""The loop's waiting where there are descriptors, and the transport for a file that has one."""

from __future__ import annotations

import asyncio
import errno
import os
import select
from select import POLLIN, POLLOUT

from _stream_transport import DeviceTransport  # type: ignore[import]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_wait: Any = getattr(select, "_wait")
_descriptor: Any = getattr(select, "_descriptor")


class Watch:
    """While it is on, the loop calls back on each turn in which a file is ready for the event."""

    _poller: Any = None

    def __init__(self, file: Any, event: int, callback: Any) -> None:
        self.file, self.event, self.callback = file, event, callback
        self.number: int = _descriptor(file)

    def turn(self, on: bool) -> None:
        if on and self._poller is None:
            loop: Any = asyncio.get_event_loop()
            (loop._poller or _Poller(loop)).add(self)
        elif not on and self._poller is not None:
            self._poller.remove(self)

    def is_stale(self) -> bool:
        """Whether the file has been closed, so that its number may now be another's."""
        try:
            return _descriptor(self.file) != self.number
        except ValueError:
            return True

    def run(self) -> None:
        if self._poller is not None:
            self.callback()


class _Poller:
    """Does the loop's waiting for as long as any watch is on.

    Where there is epoll, a descriptor stays registered from one wait to the next. The others are
    polled each time, and with them those that epoll refuses, such as regular files.
    """

    def __init__(self, loop: Any) -> None:
        self._loop = loop
        self._watches: dict[int, list[Watch]] = {}
        self._start()
        loop._poller = self

    def _start(self) -> None:
        try:
            self._epoll: Any = select.epoll()
            self._polled = {self._epoll.fileno(): POLLIN}
        except (AttributeError, OSError):  # The system has none, or no descriptor to spare.
            self._epoll, self._polled = None, {}
        for number in self._watches:
            self._enter(number)

    def _restart(self) -> None:
        """A descriptor was closed while it was watched. If a copy of it is open, the epoll has an
        entry that nothing can remove. Its watches are called once more, to find that out."""
        for number, watches in list(self._watches.items()):
            for watch in [watch for watch in watches if watch.is_stale()]:
                watches.remove(watch)
                watch._poller = None
                self._loop.call_soon(watch.callback)
            if not watches:
                del self._watches[number]
        if self._epoll:
            self._epoll.close()
        self._start()

    def _events(self, number: int) -> int:
        return sum({watch.event for watch in self._watches[number]})

    def _enter(self, number: int) -> None:
        try:
            if self._epoll:
                return self._epoll.register(number, self._events(number))
        except OSError:
            pass
        self._polled[number] = self._events(number)

    def _update(self, number: int) -> None:
        is_wanted = bool(self._watches[number])
        if not is_wanted:
            del self._watches[number]
        try:
            if number in self._polled and is_wanted:
                self._polled[number] = self._events(number)
            elif number in self._polled:
                del self._polled[number]
            elif is_wanted:
                self._epoll.modify(number, self._events(number))
            else:
                self._epoll.unregister(number)
        except OSError:
            self._restart()

    def add(self, watch: Watch) -> None:
        if any([other.is_stale() for other in self._watches.get(watch.number, ())]):
            self._restart()
        watch._poller = self
        watches = self._watches.setdefault(watch.number, [])
        watches.append(watch)
        self._enter(watch.number) if len(watches) == 1 else self._update(watch.number)

    def remove(self, watch: Watch) -> None:
        watch._poller = None
        self._watches[watch.number].remove(watch)
        self._update(watch.number)
        if not self._watches:
            self._loop._poller = None
            if self._epoll:
                self._epoll.close()

    def __call__(self, timeout: float | None) -> None:
        ready = self._loop._ready
        found = _wait(self._polled, -1 if timeout is None else timeout, ready)
        if found and self._epoll and self._watches:  # A task may have removed the last meanwhile.
            found += self._epoll.poll(0, 64)
        for number, events in found:
            for watch in self._watches.get(number, ()):
                if events & ~(POLLIN | POLLOUT) or events & watch.event:
                    ready.append((Watch.run, watch))


async def until_ready(file: Any, event: int, future: Any = None) -> None:
    """Whoever gives the future can end the wait with it."""
    future = future or asyncio.Future()
    watch = Watch(file, event, lambda: future.done() or future.set_result(None))
    watch.turn(True)
    try:
        await future
    finally:
        watch.turn(False)


class FileTransport(DeviceTransport):  # type: ignore[misc]
    """A pipe, a terminal or a socket as a device. A file object's own buffer is passed by."""

    _piece = select.PIPE_BUF  # what a pipe that is ready takes without blocking

    def __init__(self, file: Any, extra: dict[str, Any]) -> None:
        super().__init__(file, extra)
        self._output = Watch(file, POLLOUT, self._flush)

    def _number(self) -> int:
        if self._output.is_stale():
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        return self._output.number

    def _is_ready(self, event: int) -> bool:
        return bool(_wait({self._number(): event}, 0))

    async def _until_input(self) -> None:
        if not self._is_lost and not self._is_ready(POLLIN):
            self.reader._waiter = asyncio.Future()
            await until_ready(self._device, POLLIN, self.reader._waiter)

    def _receive(self, most: int, stop: bytes) -> bytes | None:
        if not self._is_ready(POLLIN):
            return None
        return os.read(self._number(), 1 if stop else min(most, 2 ** 16))

    def _send(self, data: bytearray) -> int | None:
        if not self._is_ready(POLLOUT):
            return None
        if hasattr(self._device, "send"):  # which raises no SIGPIPE
            return self._device.send(data)
        return os.write(self._number(), data)

    def _watch_output(self, wanted: bool) -> None:
        self._output.turn(False)
        self._output.turn(wanted)
