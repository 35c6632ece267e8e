"""What sensor.c defines, for type checkers."""

from machine import Pin


class Sensor:
    offset: float
    def __init__(self, heater: Pin | int | str, *, offset: float = ...) -> None: ...
    def read(self) -> float: ...


def readings() -> int: ...
