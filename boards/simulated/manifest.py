metadata(version="0.1.0", description="The default board on a host.")
require("simulated")
pins("pins.csv")
