metadata(version="0.1.0", description="Flashes an LED.")
require("machine")
native("led.c")
module("led.py")
