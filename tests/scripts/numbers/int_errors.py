# What the operators of int refuse, and how they say so.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for a in (7, 10**30, True):
    for zero in (0, False):
        print(attempt(lambda: a / zero))
        print(attempt(lambda: a // zero))
        print(attempt(divmod, a, zero))
    print(attempt(lambda: a % 0)[:17])
    print(attempt(lambda: a << -1), attempt(lambda: a >> -(10**30)))
    print(attempt(lambda: a << 10**30), a >> 10**30, -a >> 10**30)
    print(attempt(lambda: a + "1"), attempt(lambda: a @ a), attempt(lambda: a & 1.0))
    print(attempt(lambda: a < None), a == None)  # noqa: E711
print(0 << 10**30)
print(attempt(lambda: 10**400 / 3))
print(attempt(float, 10**400))
print(attempt(lambda: 10**400 + 1.0))
print(attempt(lambda: 0**-1))
