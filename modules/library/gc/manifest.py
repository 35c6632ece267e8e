metadata(version="0.1.0", description="Control of the collector.", license="MIT")
native("gc.c")
provides("gc")
