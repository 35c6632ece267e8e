# `import *` brings the parts of a module that are linked apart from it.
from time import *

print(strftime("%Y-%m-%d", gmtime(86400)), struct_time.__name__, len(tzname), callable(sleep))
