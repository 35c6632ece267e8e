"""complex and cmath."""

import cmath

z = 3 - 4j
print(z, -z, z * z, z / 2j, z ** 2, 2 ** -1j == 2 ** -1j, abs(z), z.conjugate(), 1j, -0j, bool(0j))
print(z == complex(" (3-4J) "), complex(2) == 2, hash(2 + 0j) == hash(2), complex("j"),
      complex(1, z))
print(f"{z:.2f} {z:>12} {z:+.1e} {1.5j:g} {complex('inf+nanj')}", f"{(-8) ** (1 / 3):.6f}")
print(cmath.sqrt(-4), f"{cmath.exp(cmath.pi * 0.5j):.6f} {cmath.log(z, 10):.6f}", cmath.polar(-2))
for attempt in (lambda: z / 0, lambda: z < z, lambda: complex("1+"), lambda: cmath.log(0),
                lambda: cmath.exp(1000), lambda: 0j ** -1):
    try:
        attempt()
    except (ArithmeticError, TypeError, ValueError) as error:
        print(repr(error))
