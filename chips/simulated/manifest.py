metadata(version="0.1.0", description="A chip in memory, whose inputs a test can drive.")
require("hosted")
native("gpio.c", "chip.c", "recorder.c", "simulated.c")
