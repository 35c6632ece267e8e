# Products long enough to be split, and the rare corrections of long division.
for a_bits, b_bits in ((1280, 1280), (1300, 2600), (5000, 1400), (9000, 8000), (20000, 1500)):
    ones = ((1 << a_bits) - 1) * ((1 << b_bits) - 1)
    print(ones == (1 << a_bits + b_bits) - (1 << a_bits) - (1 << b_bits) + 1)
    a, b = 3 ** (a_bits * 5 // 8), -(7 ** (b_bits * 3 // 8))
    product = a * b
    print(product % 1000000007, product.bit_count(), divmod(product - 1, b) == (a, -1))

# The guess at a digit of the quotient is too large in each of these.
for a, b in (
    (0x7FFFFFFF800000000000000000000000, 0x800000000000000000000001),
    (0x800000000000000000000003, 0x200000000000000000000001),
    (0x8000000000000000FFFFFFFE00000000, 0x8000000000000000FFFFFFFF),
    (0xFFFFFFFF00000000FFFFFFFF, 0xFFFFFFFF00000001),
):
    print(divmod(a, b), divmod(-a, b))
