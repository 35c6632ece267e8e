# `import *` brings the parts of a module that are linked apart from it.
from time import *  # noqa: F403

print(strftime("%Y-%m-%d", gmtime(86400)), struct_time.__name__)  # noqa: F405
print(len(tzname), callable(sleep))  # noqa: F405
