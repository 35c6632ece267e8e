# Arithmetic across the edges of small ints, of C's integers and of digits.
for bits in (30, 31, 32, 62, 63, 64, 96):
    edge = 1 << bits
    for a in (edge - 1, edge, -edge, -edge - 1):
        print(a, a + 1, a - 1, -a, abs(a), ~a, +a, a * 2, a * -1, a * a)
        print(a // -1, a % -1, divmod(a, 7), divmod(a, -edge), divmod(7, a), a / 3)
        print(a << 1, a >> 1, a >> bits, a >> 200, a & -a, a | 5, a ^ -1, a.bit_length())
        print(a < edge, a <= -edge, a == edge, a != -edge, a > 0, a >= edge - 1)

# A result that is small again is the same key as any other small int.
names = {0: "zero", 5: "five", -1: "minus one"}
big = 10**40
print(names[big - big], names[(big + 5) % big], names[-big >> 500], names[big * 5 // big])
print([1, 2, 3][big // big], "ab" * (big + 2 - big))
