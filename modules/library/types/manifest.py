metadata(version="0.1.0", description="Names for the built-in types.", license="MIT")
module("types.py", opt=3)
