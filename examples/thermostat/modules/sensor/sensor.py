"""The Python half of `sensor`. It runs in the namespace that sensor.c has filled."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sensor_c import Sensor, readings


class Thermometer(Sensor):
    def average(self, count: int) -> float:
        return sum(self.read() for _ in range(count)) / count


def announce() -> None:
    print("sensor: ready")


def report() -> None:
    print(f"sensor: stopped after {readings()} readings")
