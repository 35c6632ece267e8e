metadata(version="0.1.0", description="Sequences of packed numbers.", license="MIT")
require("_scalars")
native("array.c", "sequence.c")
module("array.py")
