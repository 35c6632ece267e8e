"""Timers and pulses, on virtual time."""
# Not on a board: it needs the simulated one.

import time

import kiln
import machine
import simulated
from machine import Pin, Timer

simulated.use_virtual_time()
log = []


def note(timer):
    log.append((timer, time.ticks_ms()))


fast = Timer(-1, freq=250, callback=note)
Timer(1, mode=Timer.ONE_SHOT, period=6, callback=note)
time.sleep_ms(9)
fast.init(period=600000, callback=note)
time.sleep(1200)
fast.deinit()
machine.idle()
print(log, kiln.tasks())
for settings in {"callback": note}, {"period": 0}, {"freq": 0}, {"period": 1, "mode": 2}:
    try:
        Timer(**settings)
    except ValueError as error:
        print(error)

echo = Pin("D2", Pin.IN, Pin.PULL_DOWN)
simulated.drive(echo, 1, after=0.0001)
simulated.drive(echo, 0, after=0.0004)
print(machine.time_pulse_us(echo, 1), machine.time_pulse_us(echo, 1, 50),
      machine.time_pulse_us(echo, 0, 50))
