"""Every script test as ordinary firmware: see tests/tools/test_ordinary.py."""

import unittest

import test_ordinary


class All(test_ordinary.Scripts):
    def test_on_a_board(self):
        self.check(self.for_a_board(), "--board", "mps2-an385")


if __name__ == "__main__":
    unittest.main()
