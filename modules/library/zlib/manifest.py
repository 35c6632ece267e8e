metadata(version="0.1.0", description="Compression and checksums, over zlib.", license="MIT")
native("zlib.c")
provides("zlib")
link("z")
