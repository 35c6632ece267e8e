# Not on a board: it imports the packages beside it.
import sys
from faulty import lazy, replaces
from faulty.lazy import made_up

print(replaces, made_up, lazy.made_here, hasattr(lazy, "other"))

module = sys.modules["invented"] = type(sys)("invented")
module.value = 5
print(__import__("invented").value, module)
