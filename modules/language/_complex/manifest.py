metadata(version="0.1.0", description="The built-in type complex.", license="MIT")
native("complex.c", "text.c")
provides("_complex")
builtin("complex")
