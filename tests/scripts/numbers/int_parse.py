# int() of text.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for text in ("0", "-0", "+12", " \t42\r\n", "007", "1_000", "9" * 19, "-" + "123456789" * 5,
             "", " ", "-", "+-1", "- 1", "1 2", "_1", "1_", "1__0", "1.0", "1e3", "0x10", "1\0",
             "\u2003 12\u00a0", "\u0661\u0662", "\uff11\uff10", "\u00b2", "x" * 300):
    print(attempt(int, text))
for text in ("0x_fF", "0XAB", "-0b101", "0o17", "00", "0_0", "010", "0x", "0x__1", "0b2", "12"):
    print([attempt(int, text, base) for base in (0, 2, 8, 16, 36)])
for base in (2, 3, 8, 10, 16, 32, 36):
    print(int("10_1" * 30, base))
print(int(b" 12 "), int(bytearray(b"ff"), 16), int("11", base=True + 1), int())
for args in ((b"1\xff",), (12, 10), ("1", 1), ("1", 37), ("1", -1), ("1", 2.0), (None,), ([],)):
    print(attempt(int, *args))
print(attempt(int, base=10))
