"""An operation that runs out of memory has changed nothing. The `faults` suite makes each fail."""
from array import array
from collections import OrderedDict, deque
from functools import lru_cache


def whole(container, operation, *args):
    before = repr(container)
    try:
        operation(*args)
    except MemoryError:
        if repr(container) != before:
            print("half changed:", before, container)
            raise SystemExit(1) from None
        raise


def run(container, *steps):
    for name, *args in steps:
        whole(container, getattr(container, name), *args)
    print(container)


run(OrderedDict.fromkeys("abcd"), ("move_to_end", "a"), ("move_to_end", "c", False),
    *[("move_to_end", key) for key in "bdacb"], ("setdefault", "e"), ("popitem", False),
    ("popitem",))
run({1: 2, 3: 4}, ("pop", 1), ("setdefault", 5), ("setdefault", 6), ("popitem",))
run({1, 2, 3}, ("add", 4), ("add", 5), ("add", 6), ("pop",))
run([1, 2, 3], ("insert", 0, 0), ("__imul__", 2), ("sort",))
run(bytearray(b"abcdefgh"), ("pop", 0), ("extend", b"0123456789" * 2), ("__imul__", 2))
run(deque([1, 2, 3, 4]), ("appendleft", 0), ("__imul__", 3), ("insert", 2, 9), ("rotate", 2))
run(array("d", [1e300, 2e300]), ("__imul__", 2), ("insert", 1, 3.0), ("reverse",), ("pop",))

double = lru_cache(3)(lambda n: 2 * n)
double(1), double(2), double(3)
for n in 1, 2, 3, 4, 1, 3, 4:
    try:
        double(n)
    finally:
        if double.cache_info().currsize != 3:
            raise SystemExit("the cache is not full")
print(double.cache_info())
