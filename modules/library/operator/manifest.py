metadata(version="0.1.0", description="The operators as functions.", license="MIT")
native("operator.c", "getters.c")
provides("operator")
module("operator.py", opt=3)
