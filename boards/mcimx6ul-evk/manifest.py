metadata(version="0.1.0", description="NXP i.MX 6UltraLite evaluation kit, a Cortex-A7.")
require("imx6ul")
pins("pins.csv")
# A boot loader puts the image into DRAM, whose first part then stands in for flash.
firmware(flash=(0x80000000, 4 * 1024 * 1024), ram=(0x80400000, 12 * 1024 * 1024), stack=64 * 1024,
         console=1, emulator=["qemu-system-arm", "-M", "mcimx6ul-evk"])
