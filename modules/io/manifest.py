metadata(version="0.1.0", description="Files and in-memory streams.", license="MIT")
native("io.c", "memory.c")
builtin("input")
if target.has_os:
    require("sys")
    require("_names")
    native("hosted.c", "file.c", "text.c")
else:
    native("bare.c")
