# A little of everything that depends on the width of a word or on the C library.
class Reading:
    def __init__(self, raw):
        self.volts = raw * 3.3 / 4096


def readings(count):
    for n in range(count):
        yield Reading(n * 2654435761 % 4096)


print(sorted(round(each.volts, 2) for each in readings(5)))
print(f"{sum(each.volts for each in readings(2000)):.3f}", 0.1 + 0.2, 3**50, -(2**31) // 7)
try:
    {"volts": 1}["amps"]
except KeyError as error:
    print(repr(error))
