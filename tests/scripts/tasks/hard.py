"""Which callback may run inside what, and which timer an id names."""
# Not on a board: it needs the simulated one.

import time

import kiln
import machine
import micropython
import simulated
from machine import Pin, Timer

simulated.use_virtual_time()
log = []


def begin():
    global began
    began = time.ticks_us()


def note(what):
    return lambda _=None: log.append((what, time.ticks_diff(time.ticks_us(), began)))


def once(ms, callback, hard=False):
    return Timer(mode=Timer.ONE_SHOT, period=ms, callback=callback, hard=hard)


def show(title):
    time.sleep_ms(20)
    print(title, log)
    log.clear()
    begin()


begin()
once(1, lambda _: time.sleep_ms(10))
once(2, note("soft"))
once(3, note("hard"), hard=True)
show("inside a soft one:")

once(1, lambda _: time.sleep_ms(10), hard=True)
once(2, note("soft"))
once(3, note("hard"), hard=True)
show("not inside a hard one, and then first:")


def starts_one(_):
    once(1, note("hard"), hard=True)
    once(1, note("soft"))
    time.sleep_ms(5)


once(1, starts_one)
once(2, lambda _: micropython.schedule(note("scheduled"), None), hard=True)
show("started by a callback:")

soft, hard = Pin("D1", Pin.OUT, value=0), Pin("D2", Pin.OUT, value=0)
soft.irq(note("soft"))
hard.irq(note("hard"), hard=True)
state = machine.disable_irq()
once(1, note("timer"), hard=True)
for _ in range(2):
    soft.toggle()
    hard.toggle()
time.sleep_ms(3)
machine.enable_irq(state)
show("held:")


def spins(_):
    simulated.drive("D3", 1, after=0.002)
    while not log:
        pass
    log.append("spun")


Pin("D3", Pin.IN, Pin.PULL_DOWN).irq(note("edge"), hard=True)
once(1, spins)
show("inside a busy one:")

doomed = once(1, note("never"))
once(1, lambda _: doomed.deinit(), hard=True)
show("ended by a hard one:")

for wait in (lambda: time.sleep_us(999), lambda: time.sleep(0.0009), lambda: time.sleep_us(1000),
             lambda: machine.time_pulse_us(soft, 1, 900)):
    simulated.drive("D3", 1 - simulated.level("D3"), after=0.0002)
    once(0.1, note("timer"))
    wait()
    show("a short wait:")

state = machine.disable_irq()
once(0, note("timer"))
time.sleep_us(10)
time.sleep_ms(2)
machine.enable_irq(state)
show("which leaves them held:")


class Ticker(Timer):
    pass


print(Timer(0) is Timer(0), Timer(0) is Timer(1), Timer(-1) is Timer(-1), Timer() is Timer())
Timer(0, period=1, callback=note("first"))
Timer(0, period=7, callback=note("second"))
Timer(0)
show("one timer:")
Ticker(0, period=15, callback=lambda timer: log.append(type(timer).__name__))
show("through a subclass:")
Timer(0).deinit()
print([task.kind for task in kiln.tasks()])
