metadata(version="0.1.0", description="Lines of source files, for tracebacks.", license="MIT")
native("linecache.c")
provides("linecache")
module("linecache.py", opt=3)
