# round() goes by a number's exact value, and sends ties to the even side.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


print([round(x) for x in (0.5, 1.5, 2.5, -0.5, -1.5, 0.49999999999999994, 2.0**52 + 1, 1e22)])
for x in (2.675, 0.125, 0.375, -0.04, 25.0, 35.0, 1234.5678, 5e-324, 1e300, 1.7e308):
    print([attempt(round, x, n) for n in (0, 1, 2, -1, -2, 17, 323, 324, -308, -400, 10**30)])
for n in (0, 5, 15, 25, -25, 26, 149, 10**30 // 2, 15 * 10**29):
    print([round(n, places) for places in (None, 3, -1, -2, -30, -100)])
for x in (float("inf"), float("nan")):
    print(round(x, 2), attempt(round, x))
