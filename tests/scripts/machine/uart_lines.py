"""A line may come slowly, while read() takes only what comes in one go."""
# Not on a board: it needs the simulated one.

import kiln
import simulated
from machine import UART

simulated.use_virtual_time()
near, far = UART(0), UART(1, timeout=100)
for method in far.readline, far.read:
    for turn, part in enumerate((b"sl", b"ow", b"ly\n")):
        kiln.after(0.03 * turn, lambda part=part: near.write(part))
    print(method())
print(far.readline(), far.readline())
