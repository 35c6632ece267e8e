metadata(version="0.1.0", description="NXP i.MX 6UltraLite: a Cortex-A7.")
require("cortex-a")
require("imx")
native("chip.c", "layout.c", "uart.c")
