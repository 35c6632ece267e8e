"""Heats a room for an hour of its time. The LED shows the heater; the button turns it down."""

from __future__ import annotations

import kiln
from controller import Button, Thermostat
from machine import Pin
from sensor import Thermometer

COMFORT = 21.0
ECONOMY = 17.0
SECONDS_PER_MINUTE = 0.02

heater = Pin("LED", Pin.OUT, value=0)
button = Button(Pin("BUTTON", Pin.IN, Pin.PULL_UP))
thermometer = Thermometer(heater)
thermostat = Thermostat(heater, band=1.0)


def control() -> None:
    minute = 3 * task.runs
    celsius = thermometer.average(3)
    if thermostat.update(celsius, ECONOMY if button.presses % 2 else COMFORT):
        print(f"{minute:2} min  {celsius:4.1f} C  heater {'on' if heater() else 'off'}")
    if minute >= 57:
        heater.off()
        print(f"The heater switched {thermostat.switches} times.")
        for each in kiln.tasks():
            each.end()


# The product lives for as long as it has tasks.
task = kiln.every(3 * SECONDS_PER_MINUTE, control)
