metadata(description="An event task, in Python.")
module("doorbell.py")
hooks(start="start", stop="stop")
