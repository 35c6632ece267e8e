metadata(description="Names of files, between Python and the system.")
native("names.c")
provides()
