metadata(version="0.1.0", description="Arm MPS2 with the AN385 image, a Cortex-M3.")
require("an385")
pins("pins.csv")
firmware(emulator=["qemu-system-arm", "-M", "mps2-an385"])
