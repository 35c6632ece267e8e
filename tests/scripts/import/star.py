# Not on a board: it imports the packages beside it.
# flake8: noqa: F403, F405
from shop import *
from shop.prices import *
from math import *

print(TAX, opened, cart.__name__, with_tax(10), floor(pi))
print([name in globals() for name in ("hidden", "_margin", "prices", "shop")])

try:
    from faulty.wrong_all import *
except AttributeError as error:
    print(error)
