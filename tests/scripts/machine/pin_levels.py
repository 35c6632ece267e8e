# Not on a board: it needs the simulated one.
# What a pin reads, and what its line shows, in each mode.
import simulated
from machine import Pin


def show(title, pin):
    print(f"{title}: reads {pin()}, line {simulated.level(pin)}")


out = Pin("D0", Pin.OUT)
levels = []
for change in out.on, out.off, out.high, out.low, out.toggle, out.toggle:
    change()
    levels.append(out.value())
print(levels)
print([(out(x), out())[1] for x in (1, 0, "yes", "", [0], None, -0.5, 2**70)])
simulated.drive(out, 0)
show("an output beats the outside", out)
out.drive(Pin.DRIVE_OFF)
show("with its driver off", out)

pin = Pin("D1", Pin.IN)
show("floating", pin)
for name in "PULL_UP", "PULL_DOWN", "PULL_UP_47K", "PULL_DOWN", "PULL_UP_22K":
    pin.pull(getattr(Pin, name))
    show(name, pin)
simulated.drive("D1", False)
show("the outside beats a pull", pin)
simulated.drive(1, None)
show("let go", pin)
pin.pull(Pin.PULL_HOLD)
show("held from the pull", pin)
for level in 0, 1:
    simulated.drive(pin, level)
    simulated.drive(pin, None)
    show(f"held at {level}", pin)

late = Pin("D2", Pin.IN, Pin.PULL_DOWN)
late.on()
show("written as an input", late)
late.mode(Pin.OUT)
show("then an output", late)

bus = Pin("D3", Pin.OPEN_DRAIN, value=1)
show("open drain floats", bus)
bus.pull(Pin.PULL_UP)
show("pulled up", bus)
simulated.drive(bus, 0)
show("another device pulls it low", bus)
bus.toggle()
simulated.drive(bus, None)
show("toggle follows what was written", bus)

simulated.reset()
show("after a reset", late)
