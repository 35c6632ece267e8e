"""Every script test as an ordinary product: see tests/tools/test_ordinary.py."""

import unittest

import test_ordinary


class All(test_ordinary.Scripts):
    def test_on_a_host(self):
        self.check(self.for_a_host())


if __name__ == "__main__":
    unittest.main()
