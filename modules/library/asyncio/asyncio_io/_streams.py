"""The reader and the writer of a stream, which are what a program sees of a transport.

A connection feeds its reader whatever arrives, as in CPython. A device, such as a UART, is read
only when a task asks, and no further than it asks, as in MicroPython: so what comes next is still
there for the next reader, or for the device's own read().
"""

from __future__ import annotations

import asyncio

from _stream_transport import Transport, transport_of  # type: ignore[import]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class IncompleteReadError(EOFError):
    __module__ = "asyncio.exceptions"

    def __init__(self, partial: bytes, expected: int | None) -> None:
        super().__init__(
            f"{len(partial)} bytes read on a total of"
            f" {'undefined' if expected is None else expected} expected bytes"
        )
        self.partial, self.expected = partial, expected


class LimitOverrunError(Exception):
    __module__ = "asyncio.exceptions"

    def __init__(self, message: str, consumed: int) -> None:
        super().__init__(message)
        self.consumed = consumed


class StreamReader:
    _transport: Any = None
    _error: Any = None
    _waiter: Any = None
    _has_ended = _is_waiting = False

    def __init__(self, limit: Any = 2 ** 16, loop: Any = None) -> None:
        """MicroPython's arguments are a device and a dict."""
        if not isinstance(limit, (int, float)):
            self._transport, limit = transport_of(limit, loop), 2 ** 16
            self._transport.reader = self
        if limit <= 0:
            raise ValueError("Limit cannot be <= 0")
        self._limit = limit
        self._data, self._start = bytearray(), 0  # What is before the start has been read.

    def __getattr__(self, name: str) -> Any:
        """In MicroPython, either end of a stream does the work of both."""
        if not self._transport or name[0] == "_" or not hasattr(StreamWriter, name):
            raise AttributeError(f"'StreamReader' object has no attribute {name!r}")
        return getattr(StreamWriter(self._transport), name)

    # ---- Being fed ----

    def feed_data(self, data: Any) -> None:
        self._data += data
        self._wake()

    def feed_eof(self) -> None:
        self._has_ended = True
        self._wake()

    def set_exception(self, exc: BaseException) -> None:
        self._error = exc
        self._wake()

    def exception(self) -> Any:
        return self._error

    def at_eof(self) -> bool:
        return self._has_ended and not self._count()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def _until_fed(self) -> None:
        self._waiter = asyncio.Future()
        await self._waiter

    async def _more(self, most: int, stop: bytes = b"") -> bool:
        """Returns False at the end. A device gives at most so many bytes, and none after `stop`."""
        if self._has_ended:
            return False
        if self._is_waiting:
            raise RuntimeError("another coroutine is already waiting for incoming data")
        self._is_waiting = True
        try:
            await (self._transport.fetch(most, stop) if self._transport else self._until_fed())
        finally:
            self._is_waiting = False
        self._check()
        return True

    # ---- Reading ----

    def _check(self) -> None:
        if self._error is not None:
            raise self._error.with_traceback(None)  # or else it would grow with each attempt

    def _count(self) -> int:
        return len(self._data) - self._start

    def _take(self, count: int) -> bytes:
        data = bytes(self._data[self._start:self._start + count])
        self._start += len(data)
        if self._start >= self._count():
            self._data, self._start = self._data[self._start:], 0
        if self._transport:
            self._transport.regulate()
        return data

    async def _read(self, n: int) -> bytes:
        self._check()
        while (n < 0 or (n and not self._count())) and await self._more(n if n > 0 else 256):
            pass
        return self._take(self._count() if n < 0 else n)

    async def read(self, n: int = -1) -> Any:
        data = await self._read(n)
        while self._transport and self._transport.is_text:
            try:
                return data.decode()
            except UnicodeDecodeError as error:  # The rest of a character may be still to come.
                if "end of data" not in error.reason or not (more := await self._read(1)):
                    raise
                data += more
        return data

    async def readinto(self, buf: Any) -> int:
        data = await self._read(len(buf))
        buf[:len(data)] = data
        return len(data)

    async def readexactly(self, n: int) -> bytes:
        if n < 0:
            raise ValueError("readexactly size can not be less than zero")
        self._check()
        while self._count() < n:
            if not await self._more(n - self._count()):
                raise IncompleteReadError(self._take(n), n)
        return self._take(n)

    async def readuntil(self, separator: bytes = b"\n") -> bytes:
        if not separator:
            raise ValueError("Separator should be at least one-byte string")
        self._check()
        passed = 0  # No separator starts in these bytes.
        while (at := self._data.find(separator, self._start + passed) - self._start) < 0:
            passed = max(self._count() + 1 - len(separator), 0)
            if passed > self._limit:
                raise LimitOverrunError("Separator is not found, and chunk exceed the limit",
                                        passed)
            if not await self._more(256, separator[-1:]):
                raise IncompleteReadError(self._take(self._count()), None)
        if at > self._limit:
            raise LimitOverrunError("Separator is found, but chunk is longer than limit", at)
        return self._take(at + len(separator))

    async def readline(self) -> bytes:
        try:
            return await self.readuntil()
        except IncompleteReadError as error:
            return error.partial
        except LimitOverrunError as error:
            self._take(error.consumed + 1)
            raise ValueError(*error.args)

    def __aiter__(self) -> StreamReader:
        return self

    async def __anext__(self) -> bytes:
        if line := await self.readline():
            return line
        raise StopAsyncIteration


class StreamWriter:
    def __init__(self, transport: Any, extra: Any = None) -> None:
        """MicroPython's arguments are a device and a dict."""
        is_device = not isinstance(transport, Transport)
        self._transport = transport_of(transport, extra) if is_device else transport

    transport = property(lambda self: self._transport)

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or not hasattr(StreamReader, name):
            raise AttributeError(f"'StreamWriter' object has no attribute {name!r}")
        return getattr(self._transport.reader or StreamReader(self._transport), name)

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._transport.get_extra_info(name, default)

    def write(self, data: Any) -> None:
        self._transport.write(data)

    def writelines(self, data: Any) -> None:
        self._transport.writelines(data)

    def can_write_eof(self) -> bool:
        return self._transport.can_write_eof()

    def write_eof(self) -> None:
        self._transport.write_eof()

    async def drain(self) -> None:
        await self._transport.drain()

    def close(self) -> None:
        self._transport.close()

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    async def wait_closed(self) -> None:
        await self._transport.wait_closed()

    # ---- MicroPython's older names ----

    async def awrite(self, buf: Any, off: int = 0, sz: int = -1) -> None:
        data = buf.encode() if isinstance(buf, str) else buf
        self.write(data[off:None if sz < 0 else off + sz])
        await self.drain()

    awritestr = awrite

    async def aclose(self) -> None:
        self.close()
        await self.wait_closed()
