metadata(version="0.1.0", description="Stellaris LM3S6965: a Cortex-M3 at 50 MHz.")
require("cortex-m", cpu="cortex-m3", interrupts=44)
native("chip.c", "gpio.c", "uart.c")
firmware(flash=(0, 256 * 1024), ram=(0x20000000, 64 * 1024), stack=8 * 1024)
