metadata(version="0.1.0", description="Bytes as ASCII, and their checksums.", license="MIT")
native("binascii.c")
provides("binascii")
