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


def mkstemp(*args, **keywords):
    path = mktemp(*args, **keywords)
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600), path
