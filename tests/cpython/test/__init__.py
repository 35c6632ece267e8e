"""CPython's tests are read in place, and get their `test.support` from here."""

__path__.append("/usr/lib/python3.11/test")  # noqa: F821
