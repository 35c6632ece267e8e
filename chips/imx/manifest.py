metadata(version="0.1.0", description="The GPIO and IOMUX blocks of i.MX 6 and i.MX RT.")
require("bare-metal")
native("gpio.c")
provides()
