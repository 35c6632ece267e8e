metadata(version="0.1.0", description="Tables as delimited text.", license="MIT")
native("dialect.c", "reader.c", "writer.c")
provides("csv")
module("csv.py")
