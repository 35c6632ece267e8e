metadata(description="Arm Cortex-A7, after a boot loader has set up its RAM. A chip gives "
         "the address of the CPU's private `peripherals`.")
require("bare-metal")
native("cpu.c", defines=[f"CPU_PERIPHERALS={options.peripherals}"])
provides()
firmware(compiler="arm-none-eabi-gcc",
         flags=["-mcpu=cortex-a7", "-mthumb", "-mfloat-abi=soft", "--specs=picolibc.specs"])
