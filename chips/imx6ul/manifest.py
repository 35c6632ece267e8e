metadata(version="0.1.0", description="NXP i.MX 6UltraLite: a Cortex-A7.")
require("cortex-a", peripherals=0x00A00000)
require("imx")
native("chip.c", "layout.c", "random.c", "uart.c")
