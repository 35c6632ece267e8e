metadata(version="0.1.0", description="Bases 16, 32, 64 and 85.", license="MIT")
module("base64.py")
