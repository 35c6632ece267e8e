"""The Python half of `led`."""

from machine import Pin

TYPE_CHECKING = False
if TYPE_CHECKING:  # for type checkers alone: see `kiln stubs`
    from led_c import flash


def blink(name: str, times: int) -> None:
    pin = Pin(name, Pin.OUT, value=0)
    for _ in range(times):
        flash(pin)
