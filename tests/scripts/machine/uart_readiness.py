"""What select and asyncio ask of a UART: whether it is ready, and transfers that never wait."""
# Not on a board: it needs the simulated one.

import time

import simulated
from machine import UART

POLL, IN, OUT = 3, 1, 4

simulated.use_virtual_time()
near, far = UART(0), UART(1, timeout=1000, timeout_char=1000)
print(far.ioctl(POLL, IN | OUT), far.ioctl(POLL, IN), far._read_now(4), far._read_now(0))
print(near._write_now(b"abc"), near._write_now("def"), near._write_now(b""))
print(far.ioctl(POLL, IN | OUT), far.ioctl(POLL, IN), far._wakeup.pending, far.event.pending)
print(far._read_now(2), far._read_now(100), far._read_now(-1), far.ioctl(POLL, IN))
near.write(b"all")
print(far._read_now(-1), time.ticks_ms())
try:
    far.ioctl(99, 0)
except OSError as error:
    print(error.errno)
far.deinit()
print(far.ioctl(POLL, IN))
