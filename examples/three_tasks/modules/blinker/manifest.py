metadata(description="A periodic task, in Python.")
module("blinker.py")
hooks(start="start")
