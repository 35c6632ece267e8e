metadata(description="A periodic task, in Python.")
require("doorbell")  # so that it starts first, and is listening before the first flash
module("blinker.py")
hooks(start="start")
