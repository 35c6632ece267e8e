from . import first

NAME = "second"
saw_name = hasattr(first, "NAME")
try:
    from .first import NAME as EARLY  # noqa: F401
except ImportError as error:
    too_early = type(error).__name__


def other():
    return first.NAME
