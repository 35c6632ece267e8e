# Floats by a format spec.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


values = (0.0, -0.0, 0.5, 2.5, -0.0004, 1e-5, 99.9996, 1234567.891, 1e16, float("-inf"),
          float("nan"))
for spec in ("", "f", ".0f", "#.0f", ".3F", "e", ".0e", "#.0E", "g", ".0g", ".3G", "#g", "#.3g",
             "n", ".1", ".3", ".17", "#", "#.3", "%", ".1%", "+", " .2f", "z.2f", "z", "12",
             "<12.1f", "*^+12.2e", "012.2f", ",", "_.1f", "014,.2f", "013,.2f", "012,e", "=+9.0f"):
    print(spec, [format(x, spec) for x in values])
print(format(0.1, ".60f"), format(1e300, ",.0f"), format(5e-324, ".760e"))
print(format(2.225073858507201e-308, ".1100f"), format(1 / 3, ".1000g"))
print(attempt(format, 1.0, "d"), attempt(format, 1.0, "x"), attempt(format, 1.0, "s"))
