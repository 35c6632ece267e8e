"""Programs that are written at random do the same in CPython, from source and frozen."""

import os
import unittest

from programs_at_random import program
from support import PYTHON, Case


class RandomPrograms(Case):
    def test_all_three_print_the_same(self):
        self.product({"main.py": program(os.getenv("SEED", "0"), 300).encode()})
        expected = self.call(PYTHON, "-W", "ignore", "app/main.py").stdout.splitlines()
        self.assertEqual(len(expected), 300)
        for command in ["app/main.py"], ["run", "app"]:
            pairs = zip(self.kiln(*command).stdout.splitlines(), expected, strict=True)
            self.assertEqual([pair for pair in pairs if pair[0] != pair[1]][:1], [])


if __name__ == "__main__":
    unittest.main()
