import led
from machine import Pin


def test_each_blink_is_one_pulse():
    edges = []
    Pin("LED").irq(edges.append, Pin.IRQ_RISING)
    led.blink("LED", times=2)
    assert len(edges) == 2
    assert Pin("LED").value() == 0
