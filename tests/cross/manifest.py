"""What runs the script tests on another system, with every module that it can have."""

lacking = {"windows": ["asyncio_streams", "repl", "select", "socket"], "posix": ["zlib"]}
include("../../modules", without=lacking[target.system])
native("../run_script.c")
