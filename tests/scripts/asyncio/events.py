"""Awaiting C events and pins, while the modules' tasks run on the same loop."""
# Not on a board: it needs the simulated one.

import asyncio
import time

import kiln
import simulated
from machine import Pin, Timer

simulated.use_virtual_time()


async def listen(name, event):
    await event
    print(name, "at", time.ticks_ms())


async def main():
    event = kiln.Event()
    listeners = [asyncio.create_task(listen(name, event)) for name in ("a", "b", "c")]
    ticker = kiln.every(0.010, event.signal)
    await asyncio.sleep_ms(15)
    listeners[1].cancel()
    await listeners[2]
    ticker.end()
    try:
        await asyncio.wait_for_ms(listen("nobody", event), 3600000)
    except TimeoutError:
        print("an hour later", time.ticks_ms(), kiln.tasks(), event.pending)

    edges = Pin("BUTTON", Pin.IN, Pin.PULL_UP).irq(trigger=Pin.IRQ_FALLING)
    kiln.after(0.005, lambda: simulated.drive("BUTTON", 0))
    await listen("the button", edges)

    flag = asyncio.ThreadSafeFlag()
    timer = Timer(-1, period=7, callback=lambda timer: (flag.set(), flag.set()))
    for _ in range(2):
        await listen("the flag", flag.wait())
    timer.deinit()

    taken = kiln.on(event, print, name="owner")
    try:
        await event
    except RuntimeError as error:
        print(error)
    taken.end()


asyncio.run(main())
print(kiln.tasks())
