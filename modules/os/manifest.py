metadata(version="0.1.0", description="Folders, paths and the environment.", license="MIT")
needs("files")
module("os.py")
native("os.c", "names.c", "path.c", "stat.c", "environ.c", "descriptors.c")
