"""What runs the script tests on another system, with every module that it can have."""

import os

lacking = {"windows": ["asyncio_streams", "repl", "select", "socket"], "posix": ["zlib"]}
for name in sorted(os.listdir("../../modules")):
    if os.path.isdir("../../modules/" + name) and name not in lacking[target.system]:
        require(name)
native("../run_script.c")
