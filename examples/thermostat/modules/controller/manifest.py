metadata(version="1.0.0", description="On-off control with a dead band.")
require("machine")
module("controller.py")
