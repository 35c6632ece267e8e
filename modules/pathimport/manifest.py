metadata(version="0.1.0", description="Imports source files from sys.path.", license="MIT")
require("compiler")
native("pathimport.c")
