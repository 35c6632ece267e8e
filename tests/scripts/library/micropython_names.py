# Not on a board: it needs files.
import io
import os
import sys

import ujson
import uos
import utime

print(ujson.dumps([1]), uos is os, utime.ticks_diff(5, 3), sys.implementation.name)
assert sys.version.endswith("(Kiln %d.%d.%d)" % sys.implementation.version[:3])
os.mkdir("folder")
print([entry[:2] for entry in os.ilistdir()])
file = io.StringIO()
sys.print_exception(KeyError(1), file)
print(file.getvalue(), end="")
