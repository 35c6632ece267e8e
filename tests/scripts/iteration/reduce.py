# The running total is an object that only reduce() itself holds.
import gc
import operator
from functools import reduce


def pieces(count):
    for number in range(count):
        gc.collect()
        yield str(number) * 3


print(reduce(lambda total, piece: total + [piece], pieces(5), []))
print(reduce(operator.add, pieces(4)), reduce(operator.add, pieces(1)), reduce(max, [], "none"))
try:
    reduce(operator.add, pieces(0))
except TypeError as error:
    print(error)
