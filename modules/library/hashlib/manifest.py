metadata(version="0.1.0", description="MD5, SHA-1 and SHA-2.", license="MIT")
native("hashlib.c", "digests.c")
provides("hashlib")
module("hashlib.py")
