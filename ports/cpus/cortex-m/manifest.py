metadata(description="Arm Cortex-M. A chip gives its `cpu`, and how many `interrupts` it has.")
options.defaults(cpu="cortex-m3", interrupts=32, float_flags=["-mfloat-abi=soft"])
require("bare-metal")
native("cpu.c", "faults.c", defines=[f"CPU_INTERRUPTS={options.interrupts}"])
provides()
if options.cpu in ("cortex-m0", "cortex-m0plus"):
    native("atomics.c")
firmware(compiler="arm-none-eabi-gcc",
         flags=[f"-mcpu={options.cpu}", "-mthumb", "--specs=picolibc.specs"] + options.float_flags)
