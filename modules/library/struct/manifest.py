metadata(version="0.1.0", description="Values to and from packed bytes.", license="MIT")
require("_scalars")
native("struct.c")
provides("struct")
