"""Sockets that wait, with or without a limit. Tasks run meanwhile."""

from __future__ import annotations

import errno
import select
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from socket import (AF_INET, AF_UNIX, SO_ERROR, SO_REUSEADDR, SOCK_STREAM, SOL_SOCKET,
                        getaddrinfo, inet_ntop, inet_pton)
    from typing import Any
    _Socket: Any = object
    _pair: Any = None
    _raise: Any = None

_default_timeout: float | None = None


def getdefaulttimeout() -> float | None:
    return _default_timeout


def setdefaulttimeout(timeout: float | None) -> None:
    global _default_timeout
    _default_timeout = timeout


class socket(_Socket):  # type: ignore[misc]
    def __init__(self, family: int = AF_INET, type: int = SOCK_STREAM, proto: int = 0,
                 fileno: int | None = None) -> None:
        super().__init__(family, type, proto, -1 if fileno is None else fileno)
        self.type, self.proto, self.timeout = type, proto, _default_timeout

    def __enter__(self) -> socket:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return (
            f"<socket.socket fd={self.fileno()}, family={self.family}, type={self.type},"
            f" proto={self.proto}>"
        )

    def settimeout(self, value: float | None) -> None:
        if value is not None and value < 0:
            raise ValueError("Timeout value out of range")
        self.timeout = None if value is None else float(value)

    def gettimeout(self) -> float | None:
        return self.timeout

    def setblocking(self, flag: bool) -> None:
        self.timeout = None if flag else 0.0

    def getblocking(self) -> bool:
        return self.timeout != 0

    def _await(self, event: int) -> None:
        if not select._wait({self.fileno(): event},  # type: ignore[attr-defined]
                            -1 if self.timeout is None else self.timeout):
            raise TimeoutError("timed out")

    def _when_ready(self, event: int, call: Any, *args: Any) -> Any:
        while True:
            try:
                return call(*args)
            except BlockingIOError:
                if self.timeout == 0:
                    raise
            self._await(event)

    def _check_connected(self) -> None:
        if error := self.getsockopt(SOL_SOCKET, SO_ERROR):
            _raise(error)

    def connect(self, address: Any) -> None:
        try:
            return self._connect(address)
        except BlockingIOError:
            if self.timeout == 0:
                raise
        self._await(select.POLLOUT)
        self._check_connected()

    def connect_ex(self, address: Any) -> int:
        try:
            self.connect(address)
        except OSError as error:
            return error.errno or errno.EAGAIN
        return 0

    def accept(self) -> tuple[socket, Any]:
        number, address = self._when_ready(select.POLLIN, self._accept)
        return socket(self.family, self.type, self.proto, number), address

    def recvfrom_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> tuple[int, Any]:
        return self._when_ready(select.POLLIN, self._receive, buffer, nbytes, flags)

    def recv_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> int:
        return self.recvfrom_into(buffer, nbytes, flags)[0]

    def recvfrom(self, bufsize: int, flags: int = 0) -> tuple[bytes, Any]:
        buffer = bytearray(bufsize)
        count, address = self.recvfrom_into(buffer, 0, flags)
        return bytes(buffer[:count]), address

    def recv(self, bufsize: int, flags: int = 0) -> bytes:
        return self.recvfrom(bufsize, flags)[0]

    def send(self, data: Any, flags: int = 0) -> int:
        return self._when_ready(select.POLLOUT, self._send, data, flags)

    def sendto(self, data: Any, *flags_and_address: Any) -> int:
        return self._when_ready(select.POLLOUT, self._send, data, *(0, *flags_and_address)[-2:])

    def sendall(self, data: Any, flags: int = 0) -> None:
        left = memoryview(data).cast("B")
        while left:
            left = left[self.send(left, flags):]

    def makefile(self, mode: str = "r", buffering: Any = None, *, encoding: str = "utf-8") -> _File:
        return _File(self, None if "b" in mode else encoding)


class _File:
    """Lines end in a line feed, and nothing is translated. Writing is not buffered."""

    def __init__(self, source: socket, encoding: str | None) -> None:
        self._socket, self._encoding, self._unread = source, encoding, bytearray()

    def _take(self, size: Any, stop: bytes) -> Any:
        size, seen = -1 if size is None else size, 0
        while not (end := self._unread.find(stop, seen) + 1 if stop else 0):
            seen = len(self._unread)
            if 0 <= size <= seen or not (more := self._socket.recv(8192)):
                end = seen
                break
            self._unread += more
        data = bytes(self._unread[:end if size < 0 else min(end, size)])
        del self._unread[:len(data)]
        return data.decode(self._encoding) if self._encoding else data

    def read(self, size: Any = -1) -> Any:
        return self._take(size, b"")

    def readline(self, size: Any = -1) -> Any:
        return self._take(size, b"\n")

    def __iter__(self) -> Any:
        while line := self.readline():
            yield line

    def write(self, data: Any) -> int:
        self._socket.sendall(data.encode(self._encoding) if self._encoding else data)
        return len(data)

    def flush(self, *error: object) -> None:
        """There is nothing to do, and the socket is its owner's to close."""

    close = __exit__ = flush

    def __enter__(self) -> _File:
        return self


def socketpair(family: int = AF_UNIX, type: int = SOCK_STREAM,
               proto: int = 0) -> tuple[socket, ...]:
    return tuple([socket(family, type, proto, number) for number in _pair(family, type, proto)])


def create_connection(address: Any, timeout: Any = ..., source_address: Any = None) -> socket:
    *others, last = getaddrinfo(*address, 0, SOCK_STREAM)  # type: ignore[call-arg]
    for entry in *others, last:
        made = socket(*entry[:3])
        try:
            made.settimeout(made.timeout if timeout is ... else timeout)
            if source_address:
                made.bind(source_address)
            made.connect(entry[4])
            break
        except OSError:
            made.close()
            if entry is last:
                raise
    return made


def create_server(address: Any, *, family: int = AF_INET, backlog: int | None = None) -> socket:
    made = socket(family)
    made.setsockopt(SOL_SOCKET, SO_REUSEADDR, 1)
    made.bind(address)
    made.listen(128 if backlog is None else backlog)
    return made


def gethostbyname(host: str) -> Any:
    return getaddrinfo(host, None, AF_INET)[0][4][0]


def inet_aton(ip: str) -> bytes:
    return inet_pton(AF_INET, ip)


def inet_ntoa(packed: bytes) -> str:
    return inet_ntop(AF_INET, packed)


def _swapper(size: int) -> Any:
    return lambda number: int.from_bytes(number.to_bytes(size, sys.byteorder))


htons = ntohs = _swapper(2)
htonl = ntohl = _swapper(4)
