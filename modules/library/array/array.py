"""The methods of an array that follow from its items and its bytes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    _Sequence: Any = object

typecodes = "bBuhHiIlLqQfd"
__all__ = ["array", "ArrayType", "typecodes"]


class array(_Sequence):  # type: ignore[misc]
    __slots__ = ()

    def __new__(cls, typecode: str, initializer: Any = (), /, **keywords: Any) -> Any:
        if keywords and cls is array:
            raise TypeError("array.array() takes no keyword arguments")
        self = super().__new__(cls, typecode)
        is_text = isinstance(initializer, str) or (
            isinstance(initializer, array) and initializer.typecode == "u")
        if is_text and typecode != "u":
            given = "a str" if isinstance(initializer, str) else "a unicode array"
            raise TypeError(f"cannot use {given} to initialize an array with typecode {typecode!r}")
        if isinstance(initializer, (bytes, bytearray)):
            self.frombytes(initializer)
        else:
            array.extend(self, iter(initializer))
        return self

    def __repr__(self) -> str:
        items = self.tounicode() if self.typecode == "u" else list(self)
        return f"{type(self).__name__}({self.typecode!r}{f', {items!r}' if items else ''})"

    def __copy__(self) -> Any:
        return self[:]

    def __deepcopy__(self, memo: object) -> Any:
        return self[:]

    def __add__(self, other: Any) -> Any:
        return self[:].__iadd__(other)

    def __mul__(self, count: int) -> Any:
        return self[:].__imul__(count)

    __rmul__ = __mul__

    def insert(self, index: int, item: Any, /) -> None:
        index = range(index, index).start
        self[index:index] = array(self.typecode, [item])

    def tobytes(self) -> bytes:
        return b"".join([self])

    def tolist(self) -> list[Any]:
        return list(self)

    def fromlist(self, items: Any, /) -> None:
        if not isinstance(items, list):
            raise TypeError("arg must be list")
        self.__iadd__(array(self.typecode, items))

    def tofile(self, file: Any, /) -> None:
        file.write(self.tobytes())

    def fromfile(self, file: Any, count: int, /) -> None:
        if count < 0:
            raise ValueError("negative count")
        data = file.read(count * self.itemsize)
        self.frombytes(data)
        if len(data) < count * self.itemsize:
            raise EOFError("read() didn't return enough bytes")

    def _text(self) -> array:
        if self.typecode != "u":
            raise ValueError("only an array of 'u' holds text")
        return self

    def tounicode(self) -> str:
        return "".join(self._text())

    def fromunicode(self, text: str, /) -> None:
        array.extend(self._text(), "" + text)


ArrayType = array
