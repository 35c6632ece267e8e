metadata(version="0.1.0", description="Tools for the with statement.", license="MIT")
module("contextlib.py", opt=3)
