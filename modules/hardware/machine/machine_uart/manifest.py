metadata(version="0.1.0", description="machine.UART.")
require("machine")
extends("machine", "UART")
native("uart.c")
