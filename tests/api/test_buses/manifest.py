require("machine_buses")
require("time")
