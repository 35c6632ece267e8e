metadata(version="0.1.0", description="The console as the streams of io.", license="MIT")
require("io")
require("sys")
if not target.has_os:  # elsewhere they are a part of `io`
    extends("sys", "stdin", "__stdin__", "reconfigure", "detach", "IOBase", "TextIOBase",
            "BufferedIOBase", "BufferedWriter", "TextIOWrapper", "UnsupportedOperation")
    native("board.c")
    provides("io_console")
