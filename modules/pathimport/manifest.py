metadata(version="0.1.0", description="Imports source files from sys.path.", license="MIT")
needs("files")
require("compiler")
native("pathimport.c")
