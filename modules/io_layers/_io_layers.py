"""The streams of `io` that wrap other streams."""

from __future__ import annotations

import codecs
import io
from abc import ABCMeta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHUNK = 8192


class RawIOBase(io.IOBase):
    """A subclass gives `readinto` or `write`, either of which may do only a part."""

    def read(self, size: int | None = -1, /) -> Any:
        if size is None or size < 0:
            return self.readall()
        space = bytearray(size)
        count = self.readinto(space)
        return None if count is None else bytes(space[:count])

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_CHUNK) or b"", b""))

    def readinto(self, space: Any, /) -> Any:
        raise io.UnsupportedOperation("readinto")

    def write(self, data: Any, /) -> Any:
        raise io.UnsupportedOperation("write")


class _Layer(metaclass=ABCMeta):
    """Leaves to the stream below what it has no part in."""

    _below: Any = None

    def _stream(self) -> Any:
        if self._below is None:
            raise ValueError("underlying stream has been detached")
        return self._below

    def _open_stream(self) -> Any:
        if self._stream().closed:
            raise ValueError("I/O operation on closed file.")
        return self._below

    closed = property(lambda self: self._stream().closed)
    name = property(lambda self: self._stream().name)
    fileno = property(lambda self: self._stream().fileno)
    isatty = property(lambda self: self._stream().isatty)
    readable = property(lambda self: self._stream().readable)
    writable = property(lambda self: self._stream().writable)
    seekable = property(lambda self: self._stream().seekable)

    def flush(self) -> None:
        self._open_stream().flush()

    def close(self) -> None:
        if not self.closed:
            try:
                self.flush()
            finally:
                self._below.close()

    def detach(self) -> Any:
        self.flush()
        below, self._below = self._below, None
        return below


class _Buffered(_Layer, io.BufferedIOBase):  # type: ignore[misc]
    """Reads ahead. What is written goes straight to the raw stream."""

    def __init__(self, raw: Any, buffer_size: int = _CHUNK) -> None:
        if buffer_size <= 0:
            raise ValueError("buffer size must be strictly positive")
        self._below, self._size, self._ahead = raw, buffer_size, bytearray()

    raw = property(lambda self: self._below)  # type: ignore[assignment]

    def _fill(self) -> bool:
        more = self._open_stream().read(self._size) or b""
        self._ahead += more
        return bool(more)

    def _take(self, size: int | None) -> bytes:
        self._open_stream()
        taken = bytes(self._ahead if size is None or size < 0 else self._ahead[:size])
        del self._ahead[:len(taken)]
        return taken

    def peek(self, size: int = 0, /) -> bytes:
        if not self._ahead:
            self._fill()
        return bytes(self._ahead)

    def read(self, size: int | None = -1, /) -> bytes:
        while (size is None or not 0 <= size <= len(self._ahead)) and self._fill():
            pass
        return self._take(size)

    def read1(self, size: int = -1, /) -> bytes:
        if size and not self._ahead:
            self._fill()
        return self._take(size)

    def readinto(self, space: Any, /) -> int:
        view = memoryview(space).cast("B")
        data = self.read(len(view))
        view[:len(data)] = data
        return len(data)

    def readline(self, size: int | None = -1, /) -> bytes:
        size, start = -1 if size is None else size, 0
        while not (end := self._ahead.find(b"\n", start) + 1):
            start = len(self._ahead)
            if 0 <= size <= start or not self._fill():
                return self._take(size)
        return self._take(end if size < 0 else min(size, end))

    def write(self, data: Any, /) -> int:
        if self._ahead:
            self.seek(0, io.SEEK_CUR)
        rest = whole = memoryview(data).tobytes()
        while rest:
            rest = rest[self._open_stream().write(rest):]
        return len(whole)

    def tell(self) -> int:
        return self._open_stream().tell() - len(self._ahead)

    def seek(self, offset: int, whence: int = 0, /) -> int:
        unread = len(self._ahead) if whence == io.SEEK_CUR else 0
        position = self._open_stream().seek(offset - unread, whence)
        self._ahead.clear()
        return position

    def truncate(self, size: int | None = None, /) -> int:
        position = self.seek(0, io.SEEK_CUR)
        return self._below.truncate(position if size is None else size)


class BufferedReader(_Buffered):
    pass


class BufferedWriter(_Buffered):
    pass


class BufferedRandom(_Buffered):
    pass


class TextIOWrapper(_Layer, io.TextIOBase):  # type: ignore[misc]
    """A position is that of the last read from the buffer, and above it the characters since."""

    def __init__(self, buffer: Any, encoding: str | None = None, errors: str | None = None,
                 newline: str | None = None, line_buffering: bool = False,
                 write_through: bool = False) -> None:
        if newline not in (None, "", "\n", "\r", "\r\n"):
            raise ValueError(f"illegal newline value: {newline!r}")
        self._below, self._newline = buffer, newline
        self.encoding, self.errors = encoding or "utf-8", errors or "strict"
        self.line_buffering, self.write_through = line_buffering, write_through
        codec = codecs.lookup(self.encoding)
        self._decoder = codec.incrementaldecoder(self.errors)
        self._encoder = codec.incrementalencoder(self.errors)
        self._text, self._at, self._origin = "", 0, 0
        if self._is_seekable() and buffer.tell():
            self._encoder.setstate(0)

    buffer = property(lambda self: self._below)
    mode = property(lambda self: self._stream().mode.replace("b", ""))

    def _is_seekable(self) -> bool:
        return hasattr(self._below, "seekable") and self._below.seekable()

    def _fill(self) -> bool:
        """The text never ends in half of a line's ending, unless the stream does."""
        below = self._open_stream()
        if self._at == len(self._text):
            self._text, self._at = "", 0
            if self._is_seekable():
                pending, state = self._decoder.getstate()
                self._origin = below.tell() - len(pending) | state << 64
        more = ""
        while not more or more[-1] == "\r":
            data = getattr(below, "read1", below.read)(_CHUNK)
            more += self._decoder.decode(data, not data)
            if not data:
                break
        if self._newline is None:
            more = more.replace("\r\n", "\n").replace("\r", "\n")
        self._text += more
        return bool(more)

    def _take(self, size: int) -> str:
        self._open_stream()
        taken = self._text[self._at:None if size < 0 else self._at + size]
        self._at += len(taken)
        return taken

    def read(self, size: int | None = -1, /) -> str:
        size = -1 if size is None else size
        while not 0 <= size <= len(self._text) - self._at and self._fill():
            pass
        return self._take(size)

    def _line_size(self, skip: int) -> int:
        text, start, ending = self._text, self._at + skip, self._newline or "\n"
        end = text.find(ending, start)
        if self._newline == "":
            stray = text.find("\r", start, len(text) if end < 0 else max(end - 1, 0))
            end = end if stray < 0 else stray
        return 0 if end < 0 else end + len(ending) - self._at

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        size, seen = -1 if size is None else size, 0
        while not (length := self._line_size(seen)):
            seen = len(self._text) - self._at
            if 0 <= size <= seen or not self._fill():
                return self._take(size)
        return self._take(length if size < 0 else min(size, length))

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._text, self._at = "", 0
        self._open_stream().write(self._encoder.encode(text.replace("\n", self._newline or "\n")))
        if self.line_buffering and ("\n" in text or "\r" in text):
            self.flush()
        return len(text)

    def tell(self) -> int:
        if self._at < len(self._text):
            return self._origin | self._at << 128
        pending, state = self._decoder.getstate()
        return self._open_stream().tell() - len(pending) | (state if self._text else 0) << 64

    def seek(self, cookie: int, whence: int = 0, /) -> int:
        if whence and cookie:
            raise io.UnsupportedOperation("can't do nonzero relative seeks")
        if whence == io.SEEK_CUR:
            cookie, whence = self.tell(), 0
        if cookie < 0:
            raise ValueError(f"negative seek position {cookie!r}")
        position = self._open_stream().seek(cookie % 2 ** 64, whence)
        self._text, self._at = "", 0
        self._decoder.reset()
        self._encoder.reset()
        if position:
            self._decoder.setstate((b"", (cookie >> 64) % 2 ** 64))
            self._encoder.setstate(0)
        self.read(cookie >> 128)
        return position if whence else cookie

    def truncate(self, size: int | None = None, /) -> int:
        return self._open_stream().truncate(self.tell() if size is None else size)


# What open() makes is these too.
if "open" in dir(io):
    TextIOWrapper.register(getattr(io, "_TextFile"))
    for _kind in BufferedReader, BufferedWriter, BufferedRandom:
        _kind.register(io.FileIO)


def for_io(name: str) -> Any:
    if name[0] == "_" or not isinstance(globals().get(name), type) or name == "ABCMeta":
        raise AttributeError(f"module 'io' has no attribute {name!r}")
    globals()[name].__module__ = "io"
    return globals()[name]
