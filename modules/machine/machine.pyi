"""What this module's C defines, for type checkers."""

from __future__ import annotations

from typing import Final, NoReturn, overload


class AlternateFunction:
    name: Final[str]
    mux: Final[int]
    peripheral: Final[str]


class _Names:
    def __getattr__(self, name: str) -> Pin: ...


class Pin:
    board: Final[_Names]
    cpu: Final[_Names]

    IN: Final[int]
    OUT: Final[int]
    OPEN_DRAIN: Final[int]
    ALT: Final[int]
    ALT_OPEN_DRAIN: Final[int]
    PULL_UP: Final[int]
    PULL_UP_47K: Final[int]
    PULL_UP_22K: Final[int]
    PULL_DOWN: Final[int]
    PULL_HOLD: Final[int]
    DRIVE_OFF: Final[int]
    DRIVE_0: Final[int]
    DRIVE_1: Final[int]
    DRIVE_2: Final[int]
    DRIVE_3: Final[int]
    DRIVE_4: Final[int]
    DRIVE_5: Final[int]
    DRIVE_6: Final[int]
    DRIVER_OFF: Final[int]
    POWER_0: Final[int]
    POWER_1: Final[int]
    POWER_2: Final[int]
    POWER_3: Final[int]
    POWER_4: Final[int]
    POWER_5: Final[int]
    POWER_6: Final[int]
    IRQ_RISING: Final[int]
    IRQ_FALLING: Final[int]

    def __init__(
        self, id: Pin | int | str, mode: int = ..., pull: int | None = ..., *,
        value: object = ..., drive: int = ..., alt: AlternateFunction | int = ...,
    ) -> None: ...

    def init(
        self, mode: int = ..., pull: int | None = ..., *,
        value: object = ..., drive: int = ..., alt: AlternateFunction | int = ...,
    ) -> None: ...

    @overload
    def __call__(self) -> int: ...
    @overload
    def __call__(self, x: object) -> None: ...
    @overload
    def value(self) -> int: ...
    @overload
    def value(self, x: object) -> None: ...
    @overload
    def mode(self) -> int: ...
    @overload
    def mode(self, mode: int) -> None: ...
    @overload
    def pull(self) -> int | None: ...
    @overload
    def pull(self, pull: int | None) -> None: ...
    @overload
    def drive(self) -> int: ...
    @overload
    def drive(self, drive: int) -> None: ...
    @overload
    def alt(self) -> AlternateFunction | None: ...
    @overload
    def alt(self, alt: AlternateFunction | int) -> None: ...
    def on(self) -> None: ...
    def off(self) -> None: ...
    def high(self) -> None: ...
    def low(self) -> None: ...
    def toggle(self) -> None: ...
    def af_list(self) -> list[AlternateFunction]: ...
    def irq(self, *args: object, **keywords: object) -> NoReturn: ...
