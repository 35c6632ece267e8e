from . import second

NAME = "first"


def other():
    return second.NAME
