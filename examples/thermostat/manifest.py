metadata(version="1.0.0", description="Keeps a room at a set temperature.")
require("sensor")
require("controller")
firmware(tight=True)
