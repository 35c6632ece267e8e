metadata(version="0.1.0", description="The readers and writers of asyncio.", license="MIT")
require("asyncio")
extends("asyncio", "StreamReader", "StreamWriter", "IncompleteReadError", "LimitOverrunError")
module("_streams.py", opt=3)
module("_stream_transport.py", opt=3)
if target.system == "posix":
    module("_stream_descriptors.py", opt=3)
