# A module that is imported again has globals and functions of its own.
import string as first
import sys

del sys.modules["string"]
import string as second  # noqa: E402

for module in first, second:
    print(module.capwords.__globals__ is vars(module),
          module.Formatter.format.__globals__ is vars(module))
first.capwords.mark = 1
print(first.capwords is second.capwords, hasattr(second.capwords, "mark"))
