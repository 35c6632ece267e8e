metadata(description="Arm Cortex-A7, after a boot loader has set up its RAM.")
require("bare-metal")
native("cpu.c")
firmware(compiler="arm-none-eabi-gcc",
         flags=["-mcpu=cortex-a7", "-mthumb", "-mfloat-abi=soft", "--specs=picolibc.specs"])
