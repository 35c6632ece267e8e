metadata(description="Passes the exit status to an emulator. `kiln run --board` links it.")
native("exit.c", include_dirs=["../bare-metal", "../../drivers"])
provides()
firmware(link_flags=["--oslib=semihost"])
