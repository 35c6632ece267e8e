# Sets of small ints iterate in CPython's order, through growth and removal.
state = 7


def draw(limit):
    global state
    state = (state * 75 + 74) % 65537
    return state % limit


s = set()
for turn in range(300):
    s.add(draw(400))
    s.discard(draw(400))
    if turn % 9 == 8:
        s.pop()
    if turn % 40 == 4:
        other = {draw(400) for _ in range(draw(40))}
        print(s, s.copy(), s | other, other & s, s - other, other - s, s ^ other)
print(set(range(100, 0, -7)), set(dict.fromkeys(range(0, 900, 64))), set([8, 0, 16, 1]))
