"""Every module that a board can have, and the script tests, which tests/runner has frozen."""

import os

include("../../../../ports/semihosting")
for name in sorted(os.listdir("../../../../modules")):
    if os.path.isdir("../../../../modules/" + name) and name not in (
            "_files", "argparse", "asyncio_streams", "os", "pathimport", "pathlib", "repl",
            "socket", "zlib"):
        require(name)
native("main.c", "../../../../build/test/firmware/frozen_scripts.c",
       include_dirs=["../../../../ports/bare-metal", "../../../../modules/machine"])
