metadata(version="0.1.0", description="The board's hardware: pins, timers, UARTs and buses.")
require_board()
native("machine.c", "pin.c", "pin_handlers.c", "pin_irq.c", "timer.c", "uart.c", "memory.c",
       "bus.c", "soft_i2c.c", "soft_spi.c")
