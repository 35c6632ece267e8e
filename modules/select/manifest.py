metadata(version="0.1.0", description="Waiting for descriptors.", license="MIT")
needs("sockets")
native("select.c")
module("select.py")
