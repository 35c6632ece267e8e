"""Connections and servers for `asyncio`, over sockets that never wait."""

from __future__ import annotations

import asyncio
import select
import socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class IncompleteReadError(EOFError):
    def __init__(self, partial: bytes, expected: int | None) -> None:
        super().__init__(
            f"{len(partial)} bytes read on a total of"
            f" {'undefined' if expected is None else expected} expected bytes"
        )
        self.partial, self.expected = partial, expected


class LimitOverrunError(Exception):
    def __init__(self, message: str, consumed: int) -> None:
        super().__init__(message)
        self.consumed = consumed


class _Poller:
    """Does the loop's waiting for as long as a task waits for a socket."""

    def __init__(self) -> None:
        self.waiting: dict[Any, tuple[Any, int]] = {}  # by future: the socket and the event

    def __bool__(self) -> bool:
        return bool(self.waiting)

    def __call__(self, timeout: float | None) -> None:
        watched: dict[int, int] = {}
        for source, event in self.waiting.values():
            watched[source.fileno()] = watched.get(source.fileno(), 0) | event
        has_closed = watched.pop(-1, None)
        patience = 0 if has_closed else -1 if timeout is None else timeout
        ready = dict(select._wait(watched, patience, True))  # type: ignore[attr-defined]
        for future, (source, event) in list(self.waiting.items()):
            events = ready.get(source.fileno(), 0) & (event | select.POLLERR | select.POLLHUP)
            if (events or source.fileno() < 0) and not future.done():
                future.set_result(None)


async def _ready(source: Any, event: int) -> None:
    loop: Any = asyncio.get_running_loop()
    poller = loop._poller = _Poller() if loop._poller is None else loop._poller
    future = loop.create_future()
    poller.waiting[future] = source, event
    try:
        await future
    finally:
        del poller.waiting[future]


async def _attempt(source: Any, event: int, call: Any, argument: Any) -> Any:
    """Returns None once the socket has been closed."""
    while source.fileno() >= 0:
        try:
            return call(*argument)
        except BlockingIOError:
            await _ready(source, event)


class StreamReader:
    def __init__(self, limit: int = 2 ** 16, source: Any = None) -> None:
        self._limit, self._socket, self._unread, self._has_ended = limit, source, bytearray(), False
        self._fed = asyncio.Event()

    def feed_data(self, data: bytes) -> None:
        self._unread += data
        self._fed.set()

    def feed_eof(self) -> None:
        self._has_ended = True
        self._fed.set()

    def at_eof(self) -> bool:
        return self._has_ended and not self._unread

    async def _more(self) -> bool:
        if self._has_ended:
            return False
        if self._socket is None:
            self._fed.clear()
            return await self._fed.wait()
        data = await _attempt(self._socket, select.POLLIN, self._socket.recv, [16384])
        self.feed_data(data) if data else self.feed_eof()
        return True

    def _take(self, count: int) -> bytes:
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data

    async def read(self, n: int = -1) -> bytes:
        while (n < 0 or (n and not self._unread)) and await self._more():
            pass
        return self._take(len(self._unread) if n < 0 else n)

    async def readexactly(self, n: int) -> bytes:
        while len(self._unread) < n:
            if not await self._more():
                raise IncompleteReadError(self._take(n), n)
        return self._take(n)

    async def readuntil(self, separator: bytes = b"\n") -> bytes:
        while (at := self._unread.find(separator)) < 0 and len(self._unread) <= self._limit:
            if not await self._more():
                raise IncompleteReadError(self._take(self._limit), None)
        if not 0 <= at <= self._limit:
            raise LimitOverrunError("Separator is not found within the limit",
                                    len(self._unread) if at < 0 else at)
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
    """What cannot be sent at once is sent by a task, which then does what was asked next."""

    def __init__(self, connection: Any) -> None:
        self._socket, self._unsent = connection, bytearray()
        self._info = {"socket": connection, "sockname": connection.getsockname(),
                      "peername": connection.getpeername()}
        self._sender: Any = None
        self._error: OSError | None = None
        self._is_closing = self._is_ending = False

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._info.get(name, default)

    def _send_some(self) -> None:
        try:
            while self._unsent:
                del self._unsent[:self._socket.send(self._unsent)]
            if self._is_ending and not self._is_closing:
                self._socket.shutdown(socket.SHUT_WR)
        except BlockingIOError:
            self._sender = self._sender or asyncio.create_task(self._send_rest())
            return
        except OSError as error:
            self._error = error
            self._unsent.clear()
        if self._is_closing:
            self._socket.close()

    async def _send_rest(self) -> None:
        while self._unsent:
            await _ready(self._socket, select.POLLOUT)
            self._send_some()
        self._sender = None

    def write(self, data: Any) -> None:
        self._unsent += data
        self._send_some()

    def writelines(self, data: Any) -> None:
        self.write(b"".join(data))

    def can_write_eof(self) -> bool:
        return True

    def write_eof(self) -> None:
        self._is_ending = True
        self._send_some()

    def close(self) -> None:
        self._is_closing = True
        self._send_some()

    def is_closing(self) -> bool:
        return self._is_closing

    async def wait_closed(self) -> None:
        if self._sender:
            await asyncio.shield(self._sender)

    async def drain(self) -> None:
        await self.wait_closed()
        if self._error:
            raise self._error


def _streams_of(connection: Any, limit: int) -> tuple[StreamReader, StreamWriter]:
    connection.setblocking(False)
    if connection.family != socket.AF_UNIX:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return StreamReader(limit, connection), StreamWriter(connection)


async def _connect(entry: Any) -> Any:
    made: Any = socket.socket(*entry[:3])
    made.setblocking(False)
    try:
        try:
            made.connect(entry[4])
        except BlockingIOError:
            await _ready(made, select.POLLOUT)
            made._check_connected()
    except BaseException:
        made.close()
        raise
    return made


async def open_connection(host: Any = None, port: Any = None, *, limit: int = 2 ** 16,
                          sock: Any = None) -> Any:
    entries = [] if sock else socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)
    while not sock:
        try:
            sock = await _connect(entries.pop(0))
        except OSError:
            if not entries:
                raise
    return _streams_of(sock, limit)


class Server:
    def __init__(self, listener: Any, serve: Any, limit: int) -> None:
        listener.setblocking(False)
        self.sockets: Any = (listener,)
        self._accepting = asyncio.create_task(self._accept(listener, serve, limit))

    async def _accept(self, listener: Any, serve: Any, limit: int) -> None:
        while accepted := await _attempt(listener, select.POLLIN, listener.accept, ()):
            try:
                streams = _streams_of(accepted[0], limit)
            except OSError:  # the client has gone already
                accepted[0].close()
                continue
            if asyncio.iscoroutine(result := serve(*streams)):
                asyncio.create_task(result)

    def is_serving(self) -> bool:
        return bool(self.sockets)

    def close(self) -> None:
        for each in self.sockets:
            each.close()
        self.sockets = ()

    async def wait_closed(self) -> None:
        await asyncio.wait([self._accepting])

    async def serve_forever(self) -> None:
        async with self:
            await self.wait_closed()
        raise asyncio.CancelledError

    async def __aenter__(self) -> Server:
        return self

    async def __aexit__(self, *error: object) -> None:
        self.close()
        await self.wait_closed()


async def start_server(client_connected_cb: Any, host: Any = None, port: Any = None, *,
                       limit: int = 2 ** 16, backlog: int = 100, sock: Any = None) -> Server:
    """It listens on one address, and prefers IPv4."""
    if sock is None:
        entry = min(socket.getaddrinfo(host or None, port, 0, socket.SOCK_STREAM, 0,
                                       socket.AI_PASSIVE))
        sock = socket.create_server(entry[4], family=entry[0], backlog=backlog)
    return Server(sock, client_connected_cb, limit)
