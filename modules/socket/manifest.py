metadata(version="0.1.0", description="TCP, UDP and Unix sockets.", license="MIT")
needs("sockets")
native("socket.c", "addresses.c")
module("socket.py")
