# Ints by a format spec.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__ + ": " + str(error)


for spec in ("", "d", "n", "+", " d", "8", "<8", "^+8", "=+8", "*>8", "08", "<08", "x=08", ",",
             "_", "08,", "09,", "010_", "0=12,", "0>12,", "b", "#o", "#x", "#X", "#012_b", "_x",
             "#010X", "\u00e9^9", "e", ".1f", ",.2f", "%", "g"):
    print(spec, [format(n, spec) for n in (0, 7, -255, 1234567, -(10**21))])
print(format(65, "c"), format(0x20AC, "*^5c"), format(65, "03c"))
for n, spec in ((1, ".2"), (1, "s"), (1, "z"), (1, ",x"), (1, "+c"), (1, "#c"), (-1, "c"),
                (0x110000, "c"), (10**400, "f"), (True, "q")):
    print(attempt(format, n, spec))
