metadata(version="0.1.0", description="Functions that make and wrap functions.", license="MIT")
native("functools.c", "cache.c")
provides("functools")
package("functools", opt=3)
