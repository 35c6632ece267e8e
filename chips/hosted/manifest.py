metadata(version="0.1.0", description="Threads in place of interrupts, for chips on a host.")
native("interrupts.c")
provides()
