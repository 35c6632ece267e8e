"""On-off control with a dead band, which keeps the heater from chattering."""

from __future__ import annotations

import kiln
from machine import Pin


class Button:
    """Counts presses: by interrupt, or by looking, on a chip that has none for the pin."""

    def __init__(self, pin: Pin) -> None:
        self.pin = pin
        self.presses = 0
        self.was_up = pin()
        try:
            pin.irq(self.count, Pin.IRQ_FALLING)
        except ValueError:
            kiln.every(0.01, self.look)

    def count(self, pin: Pin) -> None:
        self.presses += 1

    def look(self) -> None:
        is_up = self.pin()
        self.presses += self.was_up and not is_up
        self.was_up = is_up


class Thermostat:
    def __init__(self, heater: Pin, *, band: float) -> None:
        self.heater = heater
        self.band = band
        self.switches = 0

    def update(self, celsius: float, target: float) -> bool:
        """Switches the heater if the room has left the band, and says whether it did."""
        too_warm = celsius > target + self.band / 2
        too_cold = celsius < target - self.band / 2
        if not (too_warm if self.heater() else too_cold):
            return False
        self.heater.toggle()
        self.switches += 1
        return True
