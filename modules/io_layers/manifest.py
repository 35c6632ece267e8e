metadata(version="0.1.0", description="The streams of io that wrap other streams.", license="MIT")
require("io")
if not target.has_os:  # elsewhere they are a part of `io`
    require("_filesystem")
    require("_memoryview")
    require("codecs")
    extends("io", "RawIOBase", "BufferedReader", "BufferedWriter", "BufferedRandom",
            "BufferedRWPair", "TextIOWrapper")
    native("board.c", "../io/layers.c", "../io/buffered.c", "../io/buffered_types.c",
           "../io/text.c", "../io/text_coding.c", "../io/text_reading.c")
