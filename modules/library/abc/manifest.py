metadata(version="0.1.0", description="Abstract base classes.", license="MIT")
module("abc.py", opt=3)
