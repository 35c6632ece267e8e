"""Strs that grow by appending share storage, and none of them ever changes."""


for piece, other in (("abc", "!"), ("é€", "😀"), (b"xyz", b"\0")):
    text = piece * 40
    history = []
    for turn in range(120):
        text += piece
        history.append(text)
        if turn % 25 == 24:
            first = text + other
            second = text + other + other
            print(first == piece * (turn + 41) + other, second[-2:] == other * 2, len(second))
    print(all(old == piece * (41 + turn) for turn, old in enumerate(history)))
    print({piece * 50: "found"}[history[9]], len(text + text), text + text == piece * 320)

digits = "1" * 130
digits += "2"
digits += "3"
shorter = digits
digits += "4"
print(int(shorter) % 1000, float(shorter), int(digits) % 1000)


class Box:
    pass


name = "n" * 130
name += "a"
name += "b"
longer = name + "c"
box = Box()
setattr(box, name, 1)
print(getattr(box, "n" * 130 + "ab"), hasattr(box, longer))
