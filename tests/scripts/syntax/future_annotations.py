"""A docstring may come first."""
from __future__ import annotations
from __future__ import division, print_function


def f(a: Missing, *b: list[int], c: int | None = None, **d: dict[str, a.b]) -> None:  # noqa: F821
    pass


class Point:
    x: Missing  # noqa: F821
    y: tuple[int, ...] = ()


total: Missing = 0  # noqa: F821
print(f.__annotations__, Point.__annotations__, __annotations__, __doc__)
