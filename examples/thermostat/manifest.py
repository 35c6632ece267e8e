metadata(version="1.0.0", description="Keeps a room at a set temperature.")
require("sensor")
require("controller")
if target.board == "lm3s6965evb":
    firmware(tight=True)
