"""Parses messages, builds strings and takes pin events, with half of a small heap alive.

It prints the largest block that it can allocate at each tenth of the run. MicroPython's port for
Unix has no pins, so there the handler is scheduled instead.
"""

import gc
import json
import sys

import micropython

HEAP = 48 * 1024
SLOTS = 256
events = 0


def on_edge(pin):
    global events
    events += 1


try:
    from machine import Pin
    led = Pin("LED", Pin.OUT)
    led.irq(on_edge, Pin.IRQ_RISING | Pin.IRQ_FALLING)
    toggle = led.toggle
except ImportError:
    def toggle():
        micropython.schedule(on_edge, None)


def largest_block():
    low, high = 0, HEAP
    while high - low > 16:
        middle = (low + high) // 2
        gc.collect()
        try:
            bytearray(middle)
            low = middle
        except MemoryError:
            high = middle
    return low


def main(cycles):
    kept, sizes = [None] * SLOTS, bytearray(SLOTS)
    gc.collect()
    room, state = HEAP // 2 - gc.mem_alloc(), 1
    for cycle in range(1, cycles + 1):
        state = state * 16807 % 2147483647
        message = json.loads('{"slot": %d, "scale": %d}' % (state % SLOTS, state >> 8 & 7))
        slot, least = message["slot"], 4 << message["scale"]
        size = max(8, least + (state >> 11) % (least + 1))
        # In sixteens of bytes, with a header. Other objects make way while there is no room.
        cost = size // 16 + 3
        while kept[slot] or 16 * cost > room:
            room += 16 * sizes[slot]
            kept[slot], sizes[slot] = None, 0
            if 16 * cost > room:
                slot = (slot * 5 + 1) % SLOTS
        label = "{}:".format(cycle % 1000)
        kept[slot] = label + "x" * (size - len(label)) if state & 1 << 30 else bytearray(size)
        sizes[slot] = cost
        room -= 16 * cost
        toggle()
        if cycle % (cycles // 10) == 0:
            gc.collect()
            print("cycle", cycle, "live", gc.mem_alloc(), "largest", largest_block())
    print("events", events)


main(int(sys.argv[1]))
