"""The methods of an array that follow from its items and its bytes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
    _Storage: Any = object

typecodes = "bBuhHiIlLqQfd"
__all__ = ["array", "ArrayType", "typecodes"]


def _comparison(name: str) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if not isinstance(other, array):
            return NotImplemented
        return getattr(list(self), name)(list(other))
    return compare


class array(_Storage):  # type: ignore[misc]
    __slots__ = ()
    __hash__: Any = None
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(
        _comparison, "__eq__ __ne__ __lt__ __le__ __gt__ __ge__".split())

    def __new__(cls, typecode: str, initializer: Any = (), /, **keywords: Any) -> Any:
        if keywords and cls is array:
            raise TypeError("array.array() takes no keyword arguments")
        self = super().__new__(cls, typecode)
        is_text = isinstance(initializer, str) or (
            isinstance(initializer, array) and initializer.typecode == "u")
        if is_text and typecode != "u":
            raise TypeError(f"cannot use text to initialize an array with typecode {typecode!r}")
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

    def _like(self, other: Any) -> Any:
        if not isinstance(other, array) or other.typecode != self.typecode:
            raise TypeError("can only join an array with an array of the same kind")
        return other

    def __add__(self, other: Any) -> Any:
        return self[:].__iadd__(other)

    def __iadd__(self, other: Any) -> Any:
        self[len(self):] = self._like(other)
        return self

    def __mul__(self, count: int) -> Any:
        return array(self.typecode, self.tobytes() * count)

    __rmul__ = __mul__

    def __imul__(self, count: int) -> Any:
        self[:] = self * count
        return self

    def extend(self, items: Any, /) -> None:
        if isinstance(items, array):
            self.__iadd__(items)
            return
        for item in items:
            self.append(item)

    def insert(self, index: int, item: Any, /) -> None:
        index = range(index, index).start
        self[index:index] = array(self.typecode, [item])

    def pop(self, index: int = -1, /) -> Any:
        item = self[range(index, index).start]
        del self[index]
        return item

    def count(self, item: Any, /) -> int:
        return list(self).count(item)

    def index(self, item: Any, /, *bounds: int) -> int:
        return list(self).index(item, *bounds)

    def remove(self, item: Any, /) -> None:
        del self[self.index(item)]

    def reverse(self) -> None:
        self[:] = self[::-1]

    def byteswap(self) -> None:
        self[:] = array(self.typecode, self.tobytes()[::-1])[::-1]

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
        self._text().extend("" + text)


ArrayType = array
