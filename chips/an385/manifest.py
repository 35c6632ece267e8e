metadata(version="0.1.0", description="Arm's AN385: a Cortex-M3 at 25 MHz, in an FPGA.")
require("cortex-m", cpu="cortex-m3", interrupts=32)
native("chip.c", "gpio.c", "uart.c")
firmware(flash=(0, 4 * 1024 * 1024), ram=(0x20000000, 4 * 1024 * 1024), stack=64 * 1024)
