"""What carries a stream's bytes: the part that every kind shares, and the kind for a device.

Writing never waits. What cannot be sent at once is kept, and is sent from the loop as there is
room. A transport is open; then closing, while the last of that goes out; and then lost.
"""

from __future__ import annotations

import asyncio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POLLIN, POLLOUT = 1, 4
_TROUBLE = 8 | 16  # POLLERR and POLLHUP


class Transport:
    """A kind of transport gives these.

    _send(data)            sends what it can without waiting, and returns how much that was, or None
    _watch_output(wanted)  has _flush() called when there may be room, or no longer
    _release()             closes what is underneath
    fetch(most, stop)      returns when the reader has been fed: see StreamReader._more()
    """

    _send: Any
    _watch_output: Any
    _release: Any

    reader: Any = None
    is_text = False
    _piece = 256  # the most that one _send() is given
    _low = _high = 0  # drain() waits from when more than `high` is unsent, until `low` is
    _is_full = _is_closing = _is_lost = False
    _error: Any = None

    def __init__(self, extra: dict[str, Any]) -> None:
        self._extra = extra
        self._unsent, self._start = bytearray(), 0  # What is before the start has been sent.
        self._changed = asyncio.Event()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._extra.get(name, default)

    def regulate(self) -> None:
        """Hears that the reader holds less than it did."""

    def _announce(self) -> None:
        self._changed.set()
        self._changed.clear()

    # ---- Writing ----

    def get_write_buffer_size(self) -> int:
        return len(self._unsent) - self._start

    def write(self, data: Any) -> None:
        if not self._is_lost:
            was_idle = not self._unsent
            self._unsent += data
            self._flush() if was_idle else self._measure()

    def writelines(self, list_of_data: Any) -> None:
        self.write(b"".join(list_of_data))

    def can_write_eof(self) -> bool:
        return False

    def write_eof(self) -> None:
        raise NotImplementedError("a device cannot be closed for writing alone")

    def _measure(self) -> None:
        was_full = self._is_full
        self._is_full = self.get_write_buffer_size() > (self._low if was_full else self._high)
        if was_full and not self._is_full:
            self._announce()

    def _flush(self) -> None:
        unsent = self._unsent
        try:
            while self._start < len(unsent) and (
                    sent := self._send(unsent[self._start:self._start + self._piece])):
                self._start += sent
            if self._start >= len(unsent) - self._start:
                self._unsent, self._start = unsent[self._start:], 0
            self._watch_output(bool(self._unsent))
        except Exception as error:
            return self._lose(error)
        self._measure()
        if self._is_closing and not self._unsent:
            self._lose(None)

    async def drain(self) -> None:
        self._check()
        if self._is_closing:
            await asyncio.sleep(0)  # so that a task which ignores the error lets others run
        if self._is_lost:
            raise ConnectionResetError("Connection lost") from self._error
        if self._is_full:
            await self._changed.wait()
            self._check()

    # ---- Closing ----

    def _check(self) -> None:
        if self._error is not None:
            raise self._error.with_traceback(None)  # or else it would grow with each attempt

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        self._is_closing = True
        if not self._unsent:
            self._lose(None)

    def abort(self) -> None:
        self._lose(None)

    def _lose(self, error: Exception | None) -> None:
        if not self._is_lost:
            self._is_closing = self._is_lost = True
            self._unsent, self._start, self._is_full = bytearray(), 0, False
            self._tell(error)
            self._release()

    def _tell(self, error: Exception | None) -> None:
        self._error = error
        if self.reader:
            self.reader.feed_eof() if error is None else self.reader.set_exception(error)
        self._announce()

    async def wait_closed(self) -> None:
        await asyncio.sleep(0)
        while not self._is_lost:
            await self._changed.wait()
        self._check()


class DeviceTransport(Transport):
    """Over an object whose `ioctl(3, events)` says what it is ready for: see docs/tasks.md."""

    _retry: Any = None

    def __init__(self, device: Any, extra: dict[str, Any]) -> None:
        super().__init__(extra)
        self._device = device
        self.is_text = isinstance(getattr(device, "encoding", None), str)

    def _is_ready(self, event: int) -> bool:
        return bool(self._device.ioctl(3, event) & (event | _TROUBLE))

    # ---- Reading ----

    async def _until_input(self) -> None:
        wakeup = getattr(self._device, "_wakeup", None)
        while not self._is_lost and not self._is_ready(POLLIN):
            try:
                await (wakeup or asyncio.sleep(0.001))
            except (RuntimeError, ValueError):  # Another waiter has the event.
                wakeup = None

    def _receive(self, most: int, stop: bytes) -> Any:
        """Returns None if nothing has come, and nothing at the end."""
        device, size = self._device, 1 if stop else most
        if hasattr(device, "_read_now"):
            return device._read_now(size)
        if not self._is_ready(POLLIN):
            return None
        # A class may define any one of these, and inherit others that do not work.
        for kind in type(device).__mro__:
            if stop == b"\n" and "readline" in kind.__dict__:
                return device.readline()
            if "read" in kind.__dict__:
                break
            if "readinto" in kind.__dict__:
                space = bytearray(size)
                count = device.readinto(space)
                return None if count is None else space[:count]
        return device.read(size)

    async def fetch(self, most: int, stop: bytes) -> None:
        await asyncio.sleep(0)  # However fast the input comes, other tasks get their turn.
        await self._until_input()
        while not self._is_lost and (data := self._receive(most, stop)) is not None:
            data = data.encode() if isinstance(data, str) else data
            self.reader.feed_data(data) if data else self.reader.feed_eof()
            most -= len(data)
            if not data or most <= 0 or data.endswith(stop):
                break

    # ---- Writing ----

    def write(self, data: Any) -> None:
        super().write(data.encode() if isinstance(data, str) else data)
        self._check()  # No drain() need follow.

    def _send(self, data: bytearray) -> int | None:
        device = self._device
        if hasattr(device, "_write_now"):
            return device._write_now(data)
        if hasattr(device, "ioctl") and not self._is_ready(POLLOUT):
            return None
        if not self.is_text:
            return device.write(data)
        try:
            device.write(data.decode())
        except UnicodeDecodeError:
            device.buffer.write(data)
        return len(data)

    def _watch_output(self, wanted: bool) -> None:
        if self._retry:
            self._retry.cancel()
        self._retry = asyncio.get_event_loop().call_later(0.001, self._flush) if wanted else None

    async def drain(self) -> None:
        await asyncio.sleep(0)
        if self._unsent:
            self._flush()  # It may have been written before this loop began.
        await super().drain()

    def _release(self) -> None:
        self._watch_output(False)
        if hasattr(self._device, "_wakeup"):
            self._device._wakeup.signal()
        if hasattr(self._device, "close"):
            self._device.close()


def transport_of(source: Any, extra: dict[str, Any] | None) -> Transport:
    if isinstance(source, Transport):
        return source
    if hasattr(source, "ioctl"):
        return DeviceTransport(source, extra or {})
    try:
        from _stream_descriptors import FileTransport  # type: ignore[import]
    except ImportError:  # It can still be written to, as a board's sys.stdout can.
        return DeviceTransport(source, extra or {})
    return FileTransport(source, extra or {})
