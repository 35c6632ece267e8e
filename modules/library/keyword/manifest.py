metadata(version="0.1.0", description="Python's keywords.", license="MIT")
module("keyword.py", opt=3)
