metadata(version="0.1.0", description="Functions to call when the VM closes.", license="MIT")
native("atexit.c")
provides("atexit")
