metadata(version="0.1.0", description="What MicroPython's programs expect to import.",
         license="MIT")
native("micropython.c")
provides("micropython")
