"""Encoding and decoding a piece at a time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Codec:
    def encode(self, input: Any, errors: str = "strict") -> Any:
        raise NotImplementedError

    def decode(self, input: Any, errors: str = "strict") -> Any:
        raise NotImplementedError


class IncrementalEncoder:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def encode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def reset(self) -> None:
        """There is no state here."""

    def getstate(self) -> Any:
        return 0

    def setstate(self, state: Any) -> None:
        """Likewise."""


class IncrementalDecoder(IncrementalEncoder):
    def decode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> Any:
        return b"", 0


class BufferedIncrementalDecoder(IncrementalDecoder):
    buffer = b""
    _buffer_decode: Any

    def decode(self, input: Any, final: bool = False) -> Any:
        data = self.buffer + input if self.buffer or type(input) is not bytes else input
        text, used = self._buffer_decode(data, self.errors, final)
        self.buffer = data[used:]
        return text

    def reset(self) -> None:
        self.buffer = b""

    def getstate(self) -> Any:
        return self.buffer, 0

    def setstate(self, state: Any) -> None:
        self.buffer = state[0]


class _Wrapper(Codec):
    reset: Any

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors
        self.reset()

    def __getattr__(self, name: str) -> Any:
        if name == "stream":
            raise AttributeError(name)
        return getattr(self.stream, name)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *error: object) -> None:
        self.stream.close()


class StreamWriter(_Wrapper):
    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Any) -> None:
        self.write("".join(list))

    def reset(self) -> None:
        """There is no state here."""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        if offset == whence == 0:
            self.reset()


class StreamReader(_Wrapper):
    def reset(self) -> None:
        self.bytebuffer, self.charbuffer = b"", ""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reset()

    def _read_more(self, size: int) -> bool:
        fresh = self.stream.read() if size < 0 else self.stream.read(size)
        text, used = self.decode(self.bytebuffer + fresh, self.errors)
        self.bytebuffer, self.charbuffer = (self.bytebuffer + fresh)[used:], self.charbuffer + text
        return bool(fresh)

    def _take(self, count: int) -> str:
        taken, self.charbuffer = self.charbuffer[:count], self.charbuffer[count:]
        return taken

    def read(self, size: int = -1, chars: int = -1, firstline: bool = False) -> str:
        wanted = size if chars < 0 else chars
        while not 0 <= wanted <= len(self.charbuffer) and self._read_more(size):
            pass
        return self._take(len(self.charbuffer) if wanted < 0 else wanted)

    def readline(self, size: int | None = None, keepends: bool = True) -> str:
        more, size = True, None if size is None or size < 0 else size
        while True:
            line = (self.charbuffer.splitlines(True) or [""])[0]
            bare = (line.splitlines() or [""])[0]
            is_whole = line != bare and (line[-1] != "\r" or line != self.charbuffer)
            if is_whole or not more or (size is not None and len(line) >= size and line == bare):
                taken = self._take(len(line) if size is None or len(bare) <= size else size)
                return taken if keepends else bare[:len(taken)]
            more = self._read_more(max(72, len(line)))

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> list[str]:
        return self.read().splitlines(keepends)

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> str:
        if line := self.readline():
            return line
        raise StopIteration


class StreamReaderWriter(_Wrapper):
    def __init__(self, stream: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)
        self.read, self.readline = self.reader.read, self.reader.readline
        self.readlines = self.reader.readlines
        self.write, self.writelines = self.writer.write, self.writer.writelines
        super().__init__(stream, errors)

    def reset(self) -> None:
        self.reader.reset()
        self.writer.reset()

    def seek(self, offset: int, whence: int = 0) -> None:
        self.writer.seek(offset, whence)
        self.reader.reset()

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return next(self.reader)


def parts_of(name: str, encode: Any, decode: Any, plain: Any = None,
             choose: Any = None) -> dict[str, Any]:
    """The keywords of a CodecInfo. The last two arguments are of an encoding that has a mark."""
    class Encoder(IncrementalEncoder):
        is_past_mark = False

        def encode(self, input: Any, final: bool = False) -> Any:
            step = plain[0][0] if plain and self.is_past_mark else encode
            self.is_past_mark = True
            return step(input, self.errors)[0]

        def reset(self) -> None:
            self.is_past_mark = False

        def getstate(self) -> Any:
            return int(plain is not None and not self.is_past_mark)

        def setstate(self, state: Any) -> None:
            self.is_past_mark = not state

    class Decoder(BufferedIncrementalDecoder):
        choice: int | None = None

        def _buffer_decode(self, data: bytes, errors: str, final: bool) -> Any:
            if self.choice is not None:
                return plain[self.choice][1](data, errors, final)
            if choose:
                choice, skipped = choose(data, final)
                if len(plain) > 1 and not skipped and decode(data, errors, final)[1] > 1:
                    raise UnicodeError(f"{name.upper()} stream does not start with BOM")
                self.choice = choice if skipped or len(plain) == 1 else None
            return decode(data, errors, final)

        def reset(self) -> None:
            self.buffer, self.choice = b"", None

        def getstate(self) -> Any:
            return self.buffer, len(plain or ()) if self.choice is None else self.choice

        def setstate(self, state: Any) -> None:
            self.buffer = state[0]
            self.choice = state[1] if plain and state[1] < len(plain) else None

    class Writer(StreamWriter):
        def reset(self) -> None:
            self._encoder = Encoder()

        def encode(self, input: Any, errors: str = "strict") -> Any:
            self._encoder.errors = errors
            return self._encoder.encode(input), len(input)

    class Reader(StreamReader):
        def reset(self) -> None:
            super().reset()
            self._decoder = Decoder()

        def decode(self, input: Any, errors: str = "strict") -> Any:
            return self._decoder._buffer_decode(input, errors, False)

    return dict(name=name, encode=encode,
                decode=lambda data, errors=None: decode(data, errors, True),
                streamreader=Reader, streamwriter=Writer,
                incrementalencoder=Encoder, incrementaldecoder=Decoder)
