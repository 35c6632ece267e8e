# The sort is ordered and stable for each kind of key, length and pattern.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


state = 1


def draw(limit):
    global state
    state = (state * 75 + 74) % 65537
    return state % limit


print(sorted([3, -1, 2]), sorted([2.5, -0.0, 0.0, 1e300, -1e-300]), sorted([2, 1.5, True, 10**30]))
print(sorted(["é", "z", "", "ab", "a", "\U0001f600", "\uffff"], reverse=True)[2:])
print(sorted([(1, "b"), (0, "z"), (1, "a")]), sorted("bAaB", key=str.lower, reverse=True))
print(sorted([], key=abs), sorted([1], key=None), sorted([3.0, float("nan"), 1.0, 2.0]))

for count in (2, 63, 64, 65, 130, 500):
    patterns = (
        [draw(20) for _ in range(count)],
        list(range(count, 0, -1)),
        [i % 70 for i in range(count)],
        list(range(count)) + [draw(count)],
    )
    for keys in patterns:
        plain = sorted(keys)
        up = sorted(range(len(keys)), key=keys.__getitem__)
        down = sorted(range(len(keys)), key=keys.__getitem__, reverse=True)
        checks = [0, 0, 0]
        for i in range(len(keys)):
            for j, result in enumerate((plain, up, down)) if i % 7 == 0 else ():
                checks[j] = (checks[j] * 31 + result[i]) % 1000003
        print(count, checks, plain == [keys[i] for i in up])

fails(lambda: sorted([1, "a"]))
fails(lambda: sorted([1, 2], key=1))
fails(lambda: sorted([1, 2], None))
fails(lambda: [1, 2].sort(reverse="yes"))
