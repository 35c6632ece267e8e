metadata(description="Calls from Python into C, and from C into Python.")
native("crossing.c")
