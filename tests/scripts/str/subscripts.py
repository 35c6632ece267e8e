"""Indexing, slicing and iterating go by code point."""


def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for text in ("", "a", "kiln", "añb€c😀", "\ud800\udc00"):
    print(len(text), ascii(list(text)), ascii(list(reversed(text))))
    for index in (0, 1, -1, len(text), -len(text) - 1, True):
        show(lambda: text[index])
    bounds = (None, -9, -2, 1, 4)
    for step in (None, 2, -1, -3):
        print(ascii([text[start:stop:step] for start in bounds for stop in bounds]))

long = "αb€😀" * 30
other = "щx" * 60
characters = list(long)
print(all(long[i] == characters[i] for i in range(120)))
print(all(long[i] == characters[i] for i in range(119, -1, -1)))
print(all(long[i * 37 % 120] + other[i] == characters[i * 37 % 120] + "щx"[i % 2]
          for i in range(120)))
print(ascii(long[50:54]), ascii(long[90:20:-23]), ascii(long[::10**30]), ascii(long[5::-10**30]))


class Two:
    def __index__(self):
        return 2


print("abc"[Two()], "abc"[:Two()], "ab" * Two(), Two() * "ab")
show(lambda: "abc"[1.0 + len(long)])
show(lambda: "abc"[::0])
try:
    "abc"[10**30]
except IndexError:
    print("IndexError")

iterator = iter("é€x")
print(iterator.__length_hint__(), ascii(next(iterator)), iterator.__length_hint__())
print(ascii(list(iterator)), list(iterator), iterator.__length_hint__())

# Long texts that are not ASCII, in any order.
texts = ["aé€𝄞"[:kinds] * (1280 // kinds) for kinds in (2, 3, 4)]
print([sum(ord(text[n * 389 % len(text)]) * n + len(text[n * 97 % 1300:][:2]) for n in range(60))
       for text in texts], [text[640] + text[-641] + text[1277] for text in texts * 2])
