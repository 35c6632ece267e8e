metadata(version="0.1.0", description="The default board on a PC.")
require("simulated")
pins("pins.csv")
