metadata(version="0.1.0", description="The system's error numbers.", license="MIT")
native("errno.c")
provides("errno")
