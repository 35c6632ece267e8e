# Not on a board: it imports the packages beside it.
import sys
import shop.stock.shelf
import shop.prices as prices
from shop import cart
from shop.stock import shelf as same_shelf

print(shop.__name__, shop.__doc__, shop.stock.__name__, shop.stock.shelf.worth)
print(prices is shop.prices is sys.modules["shop.prices"], same_shelf is shop.stock.shelf)
print(sorted(name for name in sys.modules if name.startswith("shop")))
print(hasattr(shop, "__path__"), hasattr(prices, "__path__"), type(shop), type(shop) is type(sys))
print(same_shelf.reach_too_far(), cart.total.__module__, __name__)

prices.TAX = 50
print(cart.total(100, 200), shop.TAX)
del prices.TAX
try:
    cart.total(1)
except NameError as error:
    print(error)
vars(prices)["TAX"] = 10
print(cart.total(100), "with_tax" in dir(prices), prices.__dict__["_margin"])
print(__import__("shop.cart").__name__, __import__("shop.cart", fromlist=["total"]).__name__)
