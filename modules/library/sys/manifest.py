metadata(version="0.1.0", description="The VM's arguments, streams and limits.", license="MIT")
native("sys.c", "console.c", "hooks.c", "facts.c")
provides("sys", namespaces=["flags", "implementation"])
