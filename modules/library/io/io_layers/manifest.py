metadata(version="0.1.0", description="The streams of io that wrap other streams.", license="MIT")
require("io")
if not target.has_os:  # elsewhere they are a part of `io`
    require("_filesystem")
    require("_memoryview")
    require("codecs")
    extends("io", "RawIOBase", "BufferedReader", "BufferedWriter", "BufferedRandom",
            "BufferedRWPair", "TextIOWrapper")
    native("board.c", "../layers.c", "../buffered.c", "../buffered_types.c",
           "../text.c", "../text_coding.c", "../text_reading.c")
    provides("io_layers")
