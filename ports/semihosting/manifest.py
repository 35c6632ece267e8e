metadata(description="Passes the exit status to an emulator. `kiln run --board` links it.")
require("bare-metal")
native("exit.c")
firmware(link_flags=["--oslib=semihost"])
