"""What CPython's tests ask of `test.support`, written for Kiln."""

import contextlib
import functools
import gc
import io
import sys
import unittest

verbose = is_emscripten = is_wasi = is_android = is_jython = Py_DEBUG = False
has_strftime_extensions = HAVE_DOCSTRINGS = True
MISSING_C_DOCSTRINGS = True
MAX_Py_ssize_t = sys.maxsize
NHASHBITS = sys.hash_info.width
SHORT_TIMEOUT, LONG_TIMEOUT = 30, 300
_1M, _1G, _2G, _4G = 2 ** 20, 2 ** 30, 2 ** 31, 2 ** 32


class Error(Exception):
    pass


class TestFailed(Error):
    pass


class ResourceDenied(unittest.SkipTest):
    pass


# ---- Decorators ----

def _unchanged(test):
    return test


def _lacking(what):
    return lambda *args, **keywords: unittest.skip("needs " + what)


def _refuse(what):
    def refuse(*args, **keywords):
        raise unittest.SkipTest("needs " + what)
    return refuse


INTERNALS = "CPython's internals"
cpython_only = requires_legacy_unicode_capi = unittest.skip("needs " + INTERNALS)
refcount_test = unittest.skip("needs reference counts")
requires_docstrings = unittest.skip("needs the docstrings of CPython's built-ins")
bigaddrspacetest = unittest.skip("needs a 32-bit address space")
impl_detail = requires_debug_ranges = _lacking(INTERNALS)
requires_subprocess = requires_fork = _lacking("subprocess")
requires_resource = _lacking("a resource that CPython's own runner withholds")
run_with_locale = _lacking("locale")
run_with_tz = _lacking("time.tzset")
requires_IEEE_754 = no_tracing = skip_if_pgo_task = skip_if_buggy_ucrt_strfptime = _unchanged
check_sizeof = calcobjsize = calcvobjsize = check_disallow_instantiation = _refuse(INTERNALS)
check_free_after_iterating = _refuse("reference counts")
open_urlresource = _refuse("the network")
wait_process = skip_if_broken_multiprocessing_synchronize = _refuse("subprocess")
setswitchinterval = _refuse("threading")


def requires_working_socket(module=False):
    return _unchanged


requires_zlib = requires_mac_ver = lambda *args, **keywords: _unchanged  # noqa: E731


def bigmemtest(size, memuse, dry_run=True):
    def decorate(test):
        small = functools.wraps(test)(lambda self: test(self, 5147))
        return small if dry_run else unittest.skip("needs gigabytes")(test)
    return decorate


def subTests(names, values, /):
    names = names.replace(",", " ").split() if isinstance(names, str) else names

    def decorate(test):
        def run_each(self):
            for row in values:
                keywords = dict(zip(names, row if len(names) > 1 else (row,)))
                with self.subTest(**keywords):
                    test(self, **keywords)
        return functools.wraps(test)(run_each)
    return decorate


# ---- Questions ----

def check_impl_detail(**guards):
    return not any(guards.values()) if guards else False


def check_sanitizer(**kinds):
    return False


def is_resource_enabled(name):
    return False


def has_no_debug_ranges():
    return True


def findfile(name, subdir=""):
    return f"/usr/lib/python3.11/test/{subdir}/{name}"


def get_attribute(owner, name):
    if not hasattr(owner, name):
        raise unittest.SkipTest(f"needs {name}")
    return getattr(owner, name)


def gc_collect():
    for _ in range(3):
        gc.collect()


def maybe_get_event_loop_policy():
    return None


def collision_stats(bins, balls):
    empty = bins * (1 - 1 / bins) ** balls
    variance = bins * (bins - 1) * (1 - 2 / bins) ** balls + empty - empty * empty
    return balls - bins + empty, abs(variance) ** 0.5


def check_syntax_error(case, statement, errtext="", *, lineno=None, offset=None):
    with case.assertRaisesRegex(SyntaxError, errtext) as caught:
        compile(statement, "<test string>", "exec")
    for found, wanted in (caught.exception.lineno, lineno), (caught.exception.offset, offset):
        case.assertIsNotNone(found)
        if wanted is not None:
            case.assertEqual(found, wanted)


def check__all__(case, module, name_of_module=None, extra=(), not_exported=()):
    for name in [*module.__all__, *extra]:
        case.assertTrue(hasattr(module, name), name)


# ---- Changes that are undone ----

@contextlib.contextmanager
def swap_item(mapping, key, value):
    had, old = key in mapping, mapping.get(key)
    mapping[key] = value
    try:
        yield old
    finally:
        if had:
            mapping[key] = old
        else:
            mapping.pop(key, None)


@contextlib.contextmanager
def swap_attr(owner, name, value):
    had, old = hasattr(owner, name), getattr(owner, name, None)
    setattr(owner, name, value)
    try:
        yield old
    finally:
        if had:
            setattr(owner, name, old)
        elif hasattr(owner, name):
            delattr(owner, name)


def patch(case, owner, name, value):
    case.enterContext(swap_attr(owner, name, value))


@contextlib.contextmanager
def captured_output(name):
    with swap_attr(sys, name, io.StringIO()):
        yield getattr(sys, name)


captured_stdin = functools.partial(captured_output, "stdin")
captured_stdout = functools.partial(captured_output, "stdout")
captured_stderr = functools.partial(captured_output, "stderr")


@contextlib.contextmanager
def _setting(get, put, value):
    old = get()
    put(value)
    try:
        yield
    finally:
        put(old)


def disable_gc():
    return _setting(gc.isenabled, lambda on: gc.enable() if on else gc.disable(), False)


def infinite_recursion(max_depth=75):
    return _setting(sys.getrecursionlimit, sys.setrecursionlimit, max_depth)


def adjust_int_max_str_digits(digits):
    return _setting(sys.get_int_max_str_digits, sys.set_int_max_str_digits, digits)


class catch_unraisable_exception:
    def __enter__(self):
        self.unraisable, self._old = None, sys.unraisablehook
        sys.unraisablehook = lambda details: setattr(self, "unraisable", details)
        return self

    def __exit__(self, *details):
        sys.unraisablehook = self._old


# ---- Values that compare oddly ----

class _Always:
    def __init__(self, equal):
        self.equal = equal

    def __eq__(self, other):
        return self.equal

    def __ne__(self, other):
        return not self.equal

    def __hash__(self):
        if self.equal:
            raise TypeError("unhashable")
        return 1


@functools.total_ordering
class _Extreme:
    def __init__(self, is_least):
        self.is_least = is_least

    def __eq__(self, other):
        return self is other

    def __lt__(self, other):
        return self.is_least and self is not other


ALWAYS_EQ, NEVER_EQ = _Always(True), _Always(False)
SMALLEST, LARGEST = _Extreme(True), _Extreme(False)
