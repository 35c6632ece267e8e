"""On-off control with a dead band, which keeps the heater from chattering."""

from __future__ import annotations

from machine import Pin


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
