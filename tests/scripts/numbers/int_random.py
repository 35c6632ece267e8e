# Every operator on ints of many shapes, whose digits are often all ones or all zeros.
state = 2024


def draw(limit):
    global state
    state = (state * 75 + 74) % 65537
    return state % limit


def number(most):
    result = 0
    for _ in range(draw(most) + 1):
        digit = (0, 1, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, draw(65536) * 65537)[draw(6)]
        result = result << 32 | digit
    return -result if draw(2) else result


checksum = 0
for turn in range(90):
    a, b, shift = number(7), number(4) or 3, draw(130)
    results = [a + b, a - b, a * b, a // b, a % b, a & b, a | b, a ^ b, a << shift, a >> shift]
    for result in results:
        checksum = (checksum * 31 + result) % 1000000007
    if turn % 10 == 0:
        print(a, b, results, a / b, float(a), a < b, checksum)
print(checksum)
