"""Where CPython keeps this."""

from . import JSONEncoder

__all__ = ["JSONEncoder"]
