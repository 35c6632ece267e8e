# bool is an int with two values.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__


for a in (False, True):
    print(a, -a, +a, ~a, abs(a), int(a), float(a), hash(a), round(a), a.real, f"{a} {a:d} {a:>3}")
    for b in (False, True, 3):
        print(a & b, a | b, a ^ b, b & a, a + b, a * b, a << b, a**b, a < b, a == b, a + 0.5)
print([bool(x) for x in (0, 1, 0.0, -0.0, float("nan"), 1e-300, 2**64, "", None)], bool())
print(isinstance(True, int), {1: "one"}[True], int.__and__(True, True), int.__repr__(True))
print(attempt(type, "Sub", (bool,), {}), attempt(bool, 1, 2), attempt(int.__new__, bool, 1))
