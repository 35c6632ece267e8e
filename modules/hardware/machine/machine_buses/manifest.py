metadata(version="0.1.0", description="machine.SoftI2C and machine.SoftSPI.")
require("machine")
extends("machine", "SoftI2C", "SoftSPI")
native("bus.c", "soft_i2c.c", "soft_spi.c")
