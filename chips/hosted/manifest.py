metadata(version="0.1.0", description="Threads in place of interrupts, for chips on a PC.")
native("interrupts.c")
provides()
