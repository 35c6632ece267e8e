# Not on a board: it imports the packages beside it.
# What a module can learn of where it came from.
import math
import types

import shop.stock.shelf

print(__name__, globals()["__package__"] == __package__, globals()["__spec__"] is __spec__)
for module in shop, shop.stock, shop.stock.shelf:
    spec = module.__spec__
    print(spec.name, repr(spec.parent), repr(module.__package__), spec is module.__spec__,
          spec.origin == module.__file__, spec.has_location, "__spec__" in vars(module))
    print(spec.submodule_search_locations is getattr(module, "__path__", None))
for package in shop, shop.stock:
    print(len(package.__path__), package.__path__[0] == package.__file__[:-len("/__init__.py")])
print(math.__spec__.name, repr(math.__package__), hasattr(math, "__path__"))
print("__spec__" in dir(math), "__path__" in dir(shop), "__path__" in dir(shop.stock.shelf))
made = types.ModuleType("a.b")
print(made.__spec__, made.__package__)
