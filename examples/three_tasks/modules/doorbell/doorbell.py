"""Counts the LED's flashes by interrupt."""

from __future__ import annotations

from machine import Pin

rings = 0


def ring(pin: Pin) -> None:
    global rings
    rings += 1


def start() -> None:
    Pin("LED").irq(ring, Pin.IRQ_RISING)


def stop() -> None:
    print(f"doorbell: rang {rings} times")
