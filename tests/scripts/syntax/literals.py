# flake8: noqa
print(0, 00, 0_0, 1_000, 0xfF, 0X_1f, 0o17, 0b1_01, 123456789012345678901234567890)
print(1., .5, 1e3, 1E-2, 1_0.0_1e+0_1, 0e0, 00.5, 09.5, 1e999, 1..real, 1 .real)
print('a' "b" '''c''' """d""", '', "", '''''', '"', "'", """a"b""c""", '\'')
print(ascii('\a\b\f\n\r\t\v\\\0\18\101\x41\u00e9\U0001F600\ud800'), 'a\
b')
print(r'\n\'', R"\\", rb'\x', Br'\0', u'é', b'\xff\377\n' b'z', len("""
"""))
print(..., None, True, False, __debug__)

# Constants that are equal are still told apart.
print(1, 1.0, True, 0, 0.0, -0.0, False, "a", b"a", (1, 2), (1.0, 2), (True, 2), (0.0,), (-0.0,))
print([(), ((),), ((1, 2), (3, (4.0,))), ((1, 2), (3, (4,)))])

# Folding gives what running would.
print(-1 ** 2, (-1) ** 2, 2 ** -1, 2 ** 3 ** 2, 2 ** 64 - 1, 1 << 70, -7 // 2, -7 % 3, 7 / 2, ~5)
print(--1, +True, -True, True & True, 1.5 * 2, 1e308 * 10, -(2 ** 62), -2 ** 30 - 1, 10 ** 40)
for fail in (lambda: 1 / 0, lambda: 1 % 0.0, lambda: 1 << -1, lambda: ~1.5, lambda: 1.0 & 1,
             lambda: 1 @ 2, lambda: -"a", lambda: 0 ** -1):
    try:
        fail()
    except Exception as error:
        print(type(error).__name__)


def never_called():
    return 9 ** 9 ** 9, 1 << 10 ** 12


def fresh():
    return {"a": 1, 2: (3,), "a": 4}, [1, 2, 3, 4, 5], {1, 2, 3, 4}


first = fresh()
first[0]["b"] = first[1][0] = 0
del first[0][2]
first[2].clear()
print(first, fresh())
print({1: "int", 1.0: "float", True: "bool"}, {-1: 0, 2 ** 30: 1})
