metadata(version="0.1.0", description="The board's hardware: Pin.")
require_board()
native("machine.c", "pin.c")
