# float() of text is correctly rounded, however long the text.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for text in ("1", "-1.5", "+.5", "5.", " 1e3\n", "1E-2", "1_0.0_1e0_1", "-0", "0e999999999999",
             "inf", "-Infinity", "+NaN", "1e309", "1e-400", "1e" + "9" * 30, "1e-" + "9" * 30,
             "", ".", "e5", "1e", "1e+", "1_.0", "1._0", "1e_1", "1,5", "0x1", "infinit", "nan1",
             "1 .0", "--1", "1\0", "\u2003\u0661.\u0665", b"2.5", bytearray(b"x"), None):
    print(attempt(float, text))
print(float("1.7976931348623158e308"), float("1.7976931348623159e308"))
print(float("0." + "0" * 1000 + "1e1001"), float("1" + "0" * 1000 + "e-1000"))

# Exactly halfway between two floats, and a hair to either side.
for numerator, twos in ((2**53 + 1, 0), (2**53 + 3, 60), (1, 1075), (3, 1075), (2**54 - 1, 1075)):
    digits = numerator * 5**twos * 10**50
    print([float(f"{digits + hair}e-{twos + 50}") for hair in (-1, 0, 1)])
