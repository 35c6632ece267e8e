metadata(version="0.1.0", description="The built-in type memoryview.", license="MIT")
require("_scalars")
native("memoryview.c")
builtin("memoryview")
