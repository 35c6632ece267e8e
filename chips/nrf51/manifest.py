metadata(version="0.1.0", description="Nordic nRF51822: a Cortex-M0 at 16 MHz. A board gives the "
         "UART's usual `tx` and `rx`, and the pins to drive `low` from the start.")
options.defaults(tx=9, rx=11, low=[])
require("cortex-m", cpu="cortex-m0", interrupts=26)
native("chip.c", "gpio.c", "random.c", "uart.c", defines=[
    f"NRF51_TX={options.tx}", f"NRF51_RX={options.rx}",
    f"NRF51_LOW={sum(1 << number for number in options.low)}U"])
provides()
firmware(flash=(0, 256 * 1024), ram=(0x20000000, 16 * 1024), stack=5 * 1024)
