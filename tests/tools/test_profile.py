"""kiln -X profile."""

import unittest

from support import Case

PROGRAM = """\
import time

def busy(n):
    total = 0
    while time.process_time() < 0.4:
        total = sum(range(n))
    return total

def idle():
    time.sleep(0.2)

idle()
print(busy(100000))
raise SystemExit(3)
"""


class Profile(Case):
    def test_the_time_goes_to_the_busy_line(self):
        self.write({"my;script.py": PROGRAM})
        result = self.kiln("-X", "profile=stacks", "my;script.py", status=3)
        self.assertEqual(result.stdout, "4999950000\n")
        _, functions, lines = [part.splitlines() for part in result.stderr.split("\n\n")]
        self.assertIn("busy (my;script.py:3)", functions[1])
        self.assertIn("my;script.py:6  total = sum(range(n))", lines[1])
        stacks = dict(line.rsplit(" ", 1) for line in
                      (self.folder / "stacks").read_text().splitlines())
        self.assertEqual(max(stacks, key=lambda stack: int(stacks[stack])),
                         "<module> (my:script.py:1);busy (my:script.py:3)")

    def test_a_bad_file_is_refused_before_the_run(self):
        result = self.kiln("-X", "profile=none/stacks", "-c", "print(1)", status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("none/stacks", result.stderr)


if __name__ == "__main__":
    unittest.main()
