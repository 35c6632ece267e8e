"""Concatenating, repeating, comparing and hashing."""


def kind(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


words = ["", "a", "ab", "b", "a\0", "é", "\uffff", "\ud800", "😀"]
print(ascii(sorted(words)))
for left in words[:6]:
    print([(left < right, left == right, left >= right) for right in words[:6]])
print("a" == b"a", "a" != 1, hash("ab" + words[1]) == hash("aba"), {"é": 1}[chr(233)])
kind(lambda: "a" < 1)
kind(lambda: "a" + 1)
kind(lambda: "a" + b"a")
kind(lambda: "a" * 1.5)
kind(lambda: "a" * "a")
kind(lambda: "a" * 10**30)
kind(lambda: 1 in "a")
for count in (-1, 0, 1, 2, 7):
    print(ascii(words[5] * count), count * words[2], len(words[8] * count))
try:
    words[2] * 2**61
except (MemoryError, OverflowError):
    print("too long")
print("" in "", "é" in "café", "fe" in "café")


class Right:
    def __radd__(self, other):
        return "radd"

    def __rmul__(self, other):
        return "rmul"


print("a" + Right(), "a" * Right())
