metadata(description="Tasks and events, for Python.")
native("kiln.c")
provides("kiln")
