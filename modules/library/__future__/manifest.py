metadata(version="0.1.0", description="The features of from __future__.", license="MIT")
module("__future__.py", opt=3)
