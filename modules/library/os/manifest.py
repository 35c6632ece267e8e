metadata(version="0.1.0", description="Folders, paths and the environment.", license="MIT")
needs("files")
require("_filesystem")
require("_names")
module("os.py")
native("os.c", "system.c", "path.c", "stat.c", "environ.c", "descriptors.c")
provides("os", namespaces=["path"])
if target.system == "windows":
    module("_windows_path.py")
