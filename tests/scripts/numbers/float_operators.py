# The operators of float, on ordinary and special values.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


inf, nan = float("inf"), float("nan")
values = (0.0, -0.0, 0.1, -7.5, 3, 1e300, -1e-300, inf, -inf, nan)
for x in values:
    print(-x, +x, abs(x))
    for y in values:
        y = float(y)
        print(x + y, x - y, x * y, attempt(lambda: x / y), attempt(divmod, x, y), x < y, x != y)
print(7.5 // 2, -7.5 % 2, 7 % -2.5, 1 // 0.1, 2**70 * 1.0, attempt(lambda: 1.0 // 0))
for x in (0.0, -0.0, 1.0, -1.0, 0.5, -2.0, inf, -inf, nan):
    print([attempt(pow, x, y) for y in (0, 1, -1, 2, -3.0, inf, -inf, nan)])
print(4**0.5, (-inf) ** 0.5, 0.5**5000, attempt(pow, 2.0, 5000), attempt(lambda: ~1.0))
