import led
from machine import Pin


def announce(pin: Pin) -> None:
    print("The LED is on.")


Pin("LED").irq(announce, Pin.IRQ_RISING)
led.blink("LED", times=3)
Pin("LED").irq(None)  # A board runs on for as long as anything listens.
print("Done.")
