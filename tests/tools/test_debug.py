"""`kiln build --debug` stops at a module's mistake, and says what it is."""

import signal
import unittest

from support import ROOT, Case

MISTAKES = {
    "restored(False)": "after its arena was restored",
    "stashed(), stashed()": "its native function returned",
    "foreign()": "from another VM",
    "led.on()": "a write to ROM",
    "threaded()": "a thread other than",
    "signalled()": "a signal handler",
    "interrupted()": "an interrupt or a real-time task",
}


class Debug(Case):
    def test_each_mistake_is_named(self):
        self.kiln("build", ROOT / "tests/tools/mistakes", "--debug", "--build-dir", ".", "-o",
                  "out")
        self.assertEqual(self.call("./out", "restored(True)").stdout, "[]\n")
        for expression, words in MISTAKES.items():
            with self.subTest(expression):
                status = -(signal.SIGSEGV if "ROM" in words else signal.SIGILL)
                self.assertIn(words, self.call("./out", expression, status=status).stderr)


if __name__ == "__main__":
    unittest.main()
