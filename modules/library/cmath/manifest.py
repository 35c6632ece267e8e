metadata(version="0.1.0", description="Functions of complex numbers.", license="MIT")
require("_complex")
native("cmath.c")
provides("cmath")
