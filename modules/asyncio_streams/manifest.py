metadata(version="0.1.0", description="The streams of asyncio.", license="MIT")
needs("sockets")
require("asyncio")
extends("asyncio", "open_connection", "start_server", "StreamReader", "StreamWriter",
        "IncompleteReadError", "LimitOverrunError", "Server")
module("_streams.py")
