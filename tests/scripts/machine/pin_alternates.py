# Not on a board: it needs the simulated one.
# A pin lists its alternate functions, and alt= selects one by its number or by itself.
from machine import Pin

pin = Pin("D0")
for function in pin.af_list():
    print(function, function.name, function.mux, function.peripheral)
print([function.mux for function in Pin("P18").af_list()])
timer, uart, spi, i2c = pin.af_list()
print(pin.af_list()[1] is uart, pin.alt())

Pin("D0", Pin.ALT, alt=1)
print(pin.mode() == Pin.ALT, pin.alt() is uart)
pin.init(Pin.ALT_OPEN_DRAIN, Pin.PULL_UP, alt=i2c)
pin.alt(spi)
print(pin.mode() == Pin.ALT_OPEN_DRAIN, pin.alt().name, pin())
pin.mode(Pin.OUT)
print(pin.alt())
pin.init(alt=timer)
print(pin.mode() == Pin.ALT, pin.alt().name)

for alt in 4, 256, -2, Pin("D1").af_list()[1]:
    try:
        pin.init(alt=alt)
    except ValueError as error:
        print(error)
print(pin.alt().name)

try:
    uart.mux = 2
except AttributeError:
    print("read-only")
try:
    type(uart)()
except TypeError:
    print("only a chip makes them")
