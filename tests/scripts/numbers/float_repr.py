# repr() is the shortest text that reads back as the same float.
state = 2024


def draw(limit):
    global state
    state = (state * 75 + 74) % 65537
    return state % limit


print(0.0, -0.0, 1.0, 0.1, 0.1 + 0.2, 1 / 3, 100.0, 1e15, 1e16, 123456789012345680.0, 1e-4, 1e-5)
print(1e22, 1e23, 9.999999999999999e22, 5e-324, 1e-323, 2.2250738585072014e-308, 2.0**-44)
print(1.7976931348623157e308, 2.225073858507201e-308, 2.0**53, 9007199254740993.0, 4.35, 0.285)
for exponent in range(-1074, 1024, 37):
    print(2.0**exponent)
for turn in range(150):
    x = (draw(65536) << 37 | draw(65536) << 21 | draw(65536)) * 2.0 ** (draw(2040) - 1074)
    print(x, float(repr(x)) == x, float.fromhex(x.hex()) == x)
