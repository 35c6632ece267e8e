metadata(description="How promptly tasks run.")
native("probe.c")
