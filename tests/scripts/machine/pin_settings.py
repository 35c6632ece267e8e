# Not on a board: it needs the simulated one.
# Settings that are left out keep their state, and a call that fails changes nothing.
from machine import Pin

MODES = ["IN", "OUT", "OPEN_DRAIN", "ALT", "ALT_OPEN_DRAIN"]
PULLS = ["PULL_UP", "PULL_UP_47K", "PULL_UP_22K", "PULL_DOWN", "PULL_HOLD"]
DRIVES = ["DRIVE_OFF"] + [f"DRIVE_{n}" for n in range(7)]
pin = Pin("D4")


def name_of(value, names):
    return {getattr(Pin, name): name for name in names}.get(value)


def show():
    mode, pull = name_of(pin.mode(), MODES), name_of(pin.pull(), PULLS)
    print(mode, pull, name_of(pin.drive(), DRIVES), pin())


show()
for method, names in (pin.mode, MODES), (pin.pull, PULLS), (pin.drive, DRIVES):
    print([name_of((method(getattr(Pin, name)), method())[1], names) for name in names] == names)
print([getattr(Pin, f"POWER_{n}") == getattr(Pin, f"DRIVE_{n}") for n in range(7)] == [True] * 7)
print(Pin.DRIVER_OFF == Pin.DRIVE_OFF, Pin.IRQ_RISING, Pin.IRQ_FALLING)

print(pin.init(Pin.OUT, Pin.PULL_DOWN, value=1, drive=Pin.POWER_3))
show()
pin.init()
pin.init(-1, -1, value=None, drive=-1, alt=-1)
show()
Pin("D4", pull=None)
show()
print(pin.pull())
Pin("D4", value=[])
show()


class Undecided:
    def __bool__(self):
        raise ZeroDivisionError("no truth")


for settings in [
    dict(mode=9, value=1),
    dict(mode=Pin.IN, pull=-2),
    dict(pull=Pin.PULL_UP, drive=256),
    dict(mode=Pin.IN, value=Undecided()),
    dict(mode=Pin.OUT, alt=1, value=1),
]:
    try:
        pin.init(**settings)
    except (ValueError, ZeroDivisionError) as error:
        print(type(error).__name__, error)

for call in [
    lambda: pin.init("OUT"),
    lambda: pin.init(Pin.IN, None, 1),
    lambda: pin.init(pul=None),
    lambda: pin.on(1),
    lambda: pin(1, 2),
    lambda: Pin(),
]:
    try:
        call()
    except TypeError:
        print("TypeError")
show()
