"""Blinks the LED three times."""

from __future__ import annotations

import kiln
from machine import Pin

led = Pin("LED", Pin.OUT, value=0)


def start() -> None:
    def blink() -> None:
        led.toggle()
        if task.runs >= 5:
            task.end()

    task = kiln.every(0.02, blink, name="blink")
