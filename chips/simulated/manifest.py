metadata(version="0.1.0", description="A chip in memory, whose inputs a test can drive.")
native("gpio.c", "simulated.c")
