"""Files for tests, in the scratch folder that each run has."""

import contextlib
import os

TESTFN = TESTFN_ASCII = "@test"
FS_NONASCII = "\xe6"
TESTFN_NONASCII = TESTFN_UNICODE = TESTFN + FS_NONASCII
TESTFN_UNDECODABLE = b"@test\xff"


def _unchanged(test):
    return test


skip_unless_symlink = skip_unless_working_chmod = _unchanged
_longpath = _unchanged


def skip_if_dac_override(test):
    import unittest
    return unittest.skip("needs a user who is not root")(test)


def can_symlink():
    return True


def fs_is_case_insensitive(folder):
    return False


def unlink(path):
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)


def rmdir(path):
    with contextlib.suppress(FileNotFoundError):
        os.rmdir(path)


def rmtree(path):
    if os.path.islink(path) or not os.path.isdir(path):
        return unlink(path)
    for name in os.listdir(path):
        rmtree(os.path.join(path, name))
    os.rmdir(path)


def make_bad_fd():
    with open(os.devnull) as file:
        return file.fileno()


@contextlib.contextmanager
def change_cwd(path, quiet=False):
    before = os.getcwd()
    os.chdir(path)
    try:
        yield os.getcwd()
    finally:
        os.chdir(before)


@contextlib.contextmanager
def temp_cwd(name="tempcwd", quiet=False):
    os.mkdir(name)
    try:
        with change_cwd(name) as path:
            yield path
    finally:
        rmtree(name)


class FakePath:
    def __init__(self, path):
        self.path = path

    def __fspath__(self):
        is_class = isinstance(self.path, type) and issubclass(self.path, BaseException)
        if is_class or isinstance(self.path, BaseException):
            raise self.path
        return self.path


class EnvironmentVarGuard:
    def __init__(self):
        self.before = dict(os.environ)

    def __getattr__(self, name):
        return getattr(os.environ, name)

    def __getitem__(self, name):
        return os.environ[name]

    def __contains__(self, name):
        return name in os.environ

    def set(self, name, value):
        os.environ[name] = value

    def unset(self, name):
        os.environ.pop(name, None)

    __setitem__, __delitem__ = set, unset

    def __enter__(self):
        return self

    def __exit__(self, *details):
        for name in set(os.environ) - set(self.before):
            del os.environ[name]
        for name, value in self.before.items():
            os.environ[name] = value
