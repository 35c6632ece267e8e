metadata(description="The interface to file systems, under io, os and import.")
native("ordering.c")
provides()
if target.has_os:
    native("paths.c", "posix.c")
if target.system == "windows":
    native("windows_calls.c")
