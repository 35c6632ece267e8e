metadata(version="0.1.0", description="References that keep nothing alive.", license="MIT")
native("weakref.c")
provides("weakref")
package("weakref", opt=3)
