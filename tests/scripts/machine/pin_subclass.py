# Not on a board: it needs the simulated one.
# An instance of a subclass is an object of its own that works the same hardware.
import gc
import simulated
from machine import Pin


class Plain(Pin):
    pass


class ActiveLow(Pin):
    def __init__(self, name, label):
        super().__init__(name, Pin.OUT, value=1)
        self.label = label

    def on(self):
        super().off()


plain = Plain("D5", Pin.OUT, value=1)
print(type(plain).__name__, plain, plain is Pin("D5"), Pin("D5")(), Pin(plain) is Pin.board.D5)

relay = ActiveLow("D6", "relay")
gc.collect()
relay.on()
print(relay.label, relay(), simulated.level(relay), relay.mode() == relay.OUT)
Pin("D6").toggle()
print(relay.value(), ActiveLow.board.LED, Plain(relay, pull=Pin.PULL_UP), isinstance(relay, Pin))

# A pin in ROM stays the pin that it is.
try:
    Pin.board.D7.__init__("D8")
except RuntimeError:
    print(Pin.board.D7)


class Forgetful(Pin):
    def __init__(self):
        pass


for use in Pin.on, Pin.af_list, Pin, repr, simulated.level, lambda pin: pin():
    try:
        use(Forgetful())
    except (TypeError, RuntimeError):
        print("refused")
