"""Kiln has one implementation of each module, so a fresh import is an ordinary one."""

import sys
import unittest


def import_module(name, deprecated=False, *, required_on=()):
    try:
        __import__(name)
    except ImportError:
        raise unittest.SkipTest("needs " + name) from None
    return sys.modules[name]


def import_fresh_module(name, fresh=(), blocked=(), **options):
    try:
        return import_module(name)
    except unittest.SkipTest:
        return None


def unload(name):
    sys.modules.pop(name, None)
