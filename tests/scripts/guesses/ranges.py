"""Loops whose steps and lengths the source seems to state."""


def reflected(byte):
    result = 0
    for _ in range(8):
        result = result << 1 | byte & 1
        byte >>= 1
    return result


def outgrowing(number):
    for power in range(60, 0, -1):
        number = number * 3 + power if power % 7 else number / 2
    return number


def seeming(is_long, far):
    total = 0
    for i in range(far if is_long else 4):
        total += i
    for i in range(0, far, 7 if is_long else 100):
        total ^= i
    return total


def table():
    rows = []
    for i in range(3):
        row = 0
        for j in range(5, -4, -2):
            if j == 1:
                continue
            row += i * j + (row & 3) - (i ^ j) % 5
        rows.append(row)
    return rows


def pieces():
    for i in range(2, 9, 3):
        yield i


def survey():
    print([reflected(byte) for byte in (1, 0x35, 0x1FF, 1 << 70 | 3)], outgrowing(1 << 40))
    print(seeming(False, 1000), seeming(True, 1000), table(), list(pieces()), sum(pieces()))


survey()
for stand_in in [lambda *given: usual(1, 300, 11), lambda *given: [4, 2, 9]]:
    usual = globals().setdefault("usual", range)
    globals()["range"] = stand_in
    survey()
