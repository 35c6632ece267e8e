# Decimal text is limited to 4300 digits. Text in a power of two is not.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__


most = 10**4300 - 1
print(len(str(most)), len(str(-most)), int("9" * 4300) == most, int("9_" * 4299 + "9") == most)
print(attempt(str, most + 1), attempt(repr, 1 << 20000), attempt(format, most + 1, ","))
print(attempt(int, "1" * 4301), attempt(int, "0" * 4301), attempt(int, "1" * 4301, 36))
print(int(hex(most * most), 0) == most * most, int("1" * 5000, 2).bit_count())
