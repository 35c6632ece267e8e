"""Import-only stand-ins for the modules that Kiln lacks. A test that uses one is left out."""

import os
import sys
import types
import unittest

HERE = os.path.dirname(os.path.abspath(__file__))
LIBRARY = "/usr/lib/python3.11"

LACKING = """_io _py_abc _pyio _string _strptime _testcapi _thread ast configparser contextvars ctypes
    decimal dis doctest encodings http http.client http.server importlib importlib.util locale
    logging.config logging.handlers marshal multiprocessing pickle pickletools platform pydoc pyexpat queue shutil
    signal socketserver subprocess symtable sysconfig threading tokenize unittest.mock urllib
    urllib.parse xml test.pickletester test.support.script_helper test.support.threading_helper
    test.support.socket_helper test.support.logging_helper""".split()

# Pure Python that the tests use as a tool, which is read from Debian's Python.
BORROWED = "textwrap numbers fractions stat genericpath calendar fnmatch gettext".split()

refusing = False


class Placeholder:
    """While a file is imported it passes for anything, and as a decorator it skips a test."""

    def __init__(self, module, *bases_and_body):
        self.__dict__["_module"] = module

    def _use(self, *args, **keywords):
        if refusing:
            raise unittest.SkipTest("needs " + self._module)
        return self

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self._use()

    def __call__(self, *args, **keywords):
        self._use()
        if len(args) == 1 and isinstance(args[0], (type, types.FunctionType)):
            return unittest.skip("needs " + self._module)(args[0])
        return self

    def __iter__(self):
        self._use()
        return iter(())

    def __index__(self):
        self._use()
        return 1

    def __mro_entries__(self, bases):
        self._use()
        return ()

    def __instancecheck__(self, value):
        return False

    __getitem__ = __add__ = __radd__ = __mul__ = __neg__ = __truediv__ = __enter__ = _use
    __setattr__ = __float__ = __lt__ = __gt__ = __le__ = __ge__ = __or__ = __ror__ = _use


def install():
    sys.path[1:1] = [os.path.abspath("borrowed")]
    os.makedirs("borrowed", exist_ok=True)
    for name in BORROWED:
        if not os.path.lexists(f"borrowed/{name}.py"):
            os.symlink(f"{LIBRARY}/{name}.py", f"borrowed/{name}.py")
    sys.modules["posixpath"] = os.path
    for name in LACKING:
        sys.modules[name] = Placeholder(name.replace("test.support.script_helper", "subprocess")
                                        .replace("test.support.threading_helper", "threading"))
        parent, _, child = name.rpartition(".")
        if parent and parent not in LACKING:
            __import__(parent)
            setattr(sys.modules[parent], child, sys.modules[name])
    # `fractions` asks whether a value is one of these.
    vars(sys.modules["decimal"])["Decimal"] = Placeholder("decimal")


def refuse_from_now():
    global refusing
    refusing = True


def parts_of(name):
    """The test files of a package of tests."""
    folders = getattr(sys.modules[name], "__path__", [])
    return [file[:-3] for folder in folders for file in sorted(os.listdir(folder))
            if file.startswith("test_") and file.endswith(".py")]
