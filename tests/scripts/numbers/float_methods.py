# The methods and properties of float.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for x in (0.0, -0.0, 1.0, -2.5, 0.1, 1e22, 5e-324, float("inf"), float("nan")):
    print(x.hex(), x.is_integer(), x.real, x.imag, x.conjugate(), attempt(x.as_integer_ratio))
    print(attempt(int, x), attempt(x.__floor__), attempt(x.__ceil__), attempt(x.__trunc__))
for text in ("0x1.8p1", " -0X.8 ", "ff", "1.p-2", "0x1p-1074", "0x1p-1075", "0x1.1p-1075", "-inf",
             "0x1.00000000000008", "0x1.000000000000080000001", "0x1.00000000000018", "nan",
             "0x1.fffffffffffff7p1023", "0x1.fffffffffffff8p1023", "0p99999999999999999999",
             "1" + "0" * 40, "", "0x", "0x.p1", "1p", "1_0", "1g"):
    print(attempt(float.fromhex, text))
