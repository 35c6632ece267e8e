metadata(version="0.1.0", description="Blinks the board's LED.")
require("led")
