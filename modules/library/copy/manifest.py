metadata(version="0.1.0", description="Shallow and deep copies.", license="MIT")
module("copy.py", opt=3)
