metadata(description="The built-in open(), which a board without files refuses.")
needs("files")
require("io")
builtin("open")
