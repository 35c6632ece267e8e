"""Indexing a str that is not ASCII while `+=` extends it in place, and the shorter ones too."""
import re

text, characters, earlier = "", [], []
for n in range(700):
    piece = "a€é😀"[n % 4:] + str(n)
    text += piece
    characters += piece
    if n % 100 == 50:
        earlier.append(text)
    for each in text, earlier[n % len(earlier)] if earlier else text:
        at = n * 7919 % len(each)
        assert each[at] == characters[at], (n, at)
branch = earlier[-1] + "é" * 500
print(len(text), ascii(branch[-510:-495]), ascii(text[len(earlier[-1]) - 10:][:15]))

matches = list(re.finditer("[0-9]+", text))
print([matches[n * 331 % 700].span() for n in range(30)])
