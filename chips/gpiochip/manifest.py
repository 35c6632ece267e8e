metadata(version="0.1.0", description="Linux's GPIO character devices and serial ports.")
require("hosted")
native("gpio.c", "lines.c", "watcher.c", "uart.c", "chip.c")
