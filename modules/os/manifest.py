metadata(version="0.1.0", description="Folders, paths and the environment.", license="MIT")
needs("files")
native("os.c", "names.c", "path.c", "stat.c", "environ.c")
