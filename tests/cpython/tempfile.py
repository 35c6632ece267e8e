"""The little of `tempfile` that the tests use as a tool. Each run has a scratch folder."""

import itertools
import os

_numbers = itertools.count()


def mktemp(suffix="", prefix="tmp", dir="."):
    return os.path.abspath(f"{dir}/{prefix}{os.getpid()}-{next(_numbers)}{suffix}")


def mkdtemp(*args, **keywords):
    path = mktemp(*args, **keywords)
    os.mkdir(path)
    return path


def TemporaryFile(mode="w+b", **keywords):
    return open(mktemp(), mode, **keywords)
