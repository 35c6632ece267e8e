"""Checks of the warnings that code issues."""

import contextlib
import functools
import re
import warnings

from .import_helper import import_module as import_deprecated  # noqa: F401


class Recorder:
    def __init__(self, log):
        self.warnings = log

    def __getattr__(self, name):
        return getattr(self.warnings[-1], name) if self.warnings else None

    def reset(self):
        self.warnings.clear()


@contextlib.contextmanager
def check_warnings(*filters, quiet=None):
    quiet = not filters if quiet is None else quiet
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter("always")
        yield Recorder(log)
    left = [entry.message for entry in log]
    for pattern, category in filters or [("", Warning)]:
        found = [each for each in left
                 if isinstance(each, category) and re.match(pattern, str(each), re.I)]
        assert found or quiet, f"no {category.__name__} matched {pattern!r}"
        left = [each for each in left if each not in found]
    assert not left, f"unexpected {left[0]!r}"


@contextlib.contextmanager
def check_no_warnings(case, message="", category=Warning, force_gc=False):
    with warnings.catch_warnings(record=True) as log:
        warnings.filterwarnings("always", message, category)
        yield
    case.assertEqual(log, [])


def check_no_resource_warning(case):
    return check_no_warnings(case, category=ResourceWarning)


def check_syntax_warning(case, statement, errtext="", *, lineno=1, offset=None):
    with case.assertWarnsRegex(SyntaxWarning, errtext):
        compile(statement, "<testcase>", "exec")
    with warnings.catch_warnings(), case.assertRaisesRegex(SyntaxError, errtext):
        warnings.simplefilter("error", SyntaxWarning)
        compile(statement, "<testcase>", "exec")


def ignore_warnings(*, category):
    def decorate(test):
        def run(*args):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", category)
                return test(*args)
        return functools.wraps(test)(run)
    return decorate
