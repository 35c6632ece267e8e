"""The simulated UARTs 0 and 1, which are wired together, and the simulated memory."""
# Not on a board: it needs the simulated one.

import time

import kiln
import machine
import simulated
from machine import UART, mem8, mem16, mem32

simulated.use_virtual_time()
near, far = UART(0, 115200), UART(1, baudrate=115200, timeout=50, rxbuf=8)
print(near, near.write("one\ntwo"), near.txdone(), far.any(), far.event.pending)
print(far.readline(), far.read(2), far.read(), near.read(), far.read(0))
kiln.after(0.020, lambda: near.write(b"late"))
space = bytearray(3)
print(far.readinto(space), space, far.read(), far.read(), time.ticks_ms())
print(near.write(bytes(range(10))), far.dropped, far.read())
far.init(parity=0)
near.write(b"garbled")
print(far, far.any())
newer = UART(0)

mem32[0x20000000] = 0x11223344
mem8[0x20000003] = -1
print(hex(mem32[0x20000000]), hex(mem16[0x20000002]), machine.freq())
for attempt in (near.any, lambda: UART(9), lambda: newer.init(bits=4), lambda: mem16[0x20000001],
                lambda: mem8[0], lambda: machine.freq(5)):
    try:
        attempt()
    except ValueError as error:
        print(error)
