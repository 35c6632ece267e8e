"""The Python half of the module whose C half is in test_lifecycle.c."""
# flake8: noqa: F821

step("T")


def init():
    step("I")


def start():
    step("S")


def stop():
    step("X")


def final():
    step("F")
