"""Heats a room for an hour of its time. The LED shows the heater; the button turns it down."""

from __future__ import annotations

from controller import Thermostat
from machine import Pin
from sensor import Thermometer

COMFORT = 21.0
ECONOMY = 17.0


def main() -> None:
    heater = Pin("LED", Pin.OUT, value=0)
    button = Pin("BUTTON", Pin.IN, Pin.PULL_UP)
    thermometer = Thermometer(heater)
    thermostat = Thermostat(heater, band=1.0)

    for minute in range(0, 60, 3):
        celsius = thermometer.average(3)
        if thermostat.update(celsius, COMFORT if button() else ECONOMY):
            print(f"{minute:2} min  {celsius:4.1f} C  heater {'on' if heater() else 'off'}")

    heater.off()
    print(f"The heater switched {thermostat.switches} times.")


main()
