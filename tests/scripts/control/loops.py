# flake8: noqa
def loops(limit):
    seen = []
    i = 0
    while i < limit:
        i += 1
        if i == 2:
            continue
        if i == 4:
            break
        seen.append(i)
    else:
        seen.append("while-else")
    for i in range(limit):
        for j in "abc":
            if j == "b":
                continue
            elif i == 1:
                break
            seen.append(j)
        else:
            if i == 3:
                break
            continue
        seen.append("broke")
    else:
        seen.append("for-else")
    return seen


for limit in 0, 2, 5:
    print(loops(limit))


def ranges(*args):
    if len(args) == 1:
        return [i for i in range(args[0])]
    elif len(args) == 2:
        return [i for i in range(args[0], args[1])]
    else:
        return [i for i in range(args[0], args[1], args[2])]


print(ranges(0), ranges(True), ranges(2, 4), ranges(5, 0, -2), ranges(2 ** 70, 2 ** 70 + 2))
print(ranges(2 ** 30 - 2, 2 ** 30 + 1), ranges(2 ** 62 - 2, 2 ** 62 - 1, 5))
for args in (1.0,), (1, 2, 0):
    try:
        ranges(*args)
    except (TypeError, ValueError) as error:
        print(type(error).__name__)


def rebinding(n):
    for i in range(n):
        print(i, end=" ")
        i = n = 10
    for n in [n, n + 1]:
        pass
    return i, n


def shadowed(range):
    for i in range(1, 2):
        print(i)


print(rebinding(3))
shadowed(lambda *args: args)
for item in *"ab", 1:
    print(item)
while 0:
    print("never")
else:
    print("else")
if 0:
    print("never")
elif "text":
    print("constant")
else:
    print("never")


def sign(x):
    return "negative" if x < 0 else "zero" if x == 0 else ("small" if x < 9 else "large")


print([sign(x) for x in (-1, 0, 1, 10)])
for test in 1, 0:
    try:
        assert test, print("message") or "why"
        assert not test
    except AssertionError as error:
        print(error.args)
