"""`kiln build --debug` stops at a module's mistake, and says what it is."""

import signal
import unittest

from support import ROOT, Case

# Many collections, after which every small gap in the heap holds a living list.
CHURN = "[[len([0] * 99)] for _ in range(50000)]"
MISTAKES = {
    "restored(False)": "after its arena was restored",
    "stashed(), stashed()": "its native function returned",
    f"swapped([]), {CHURN}, swapped(0)": "its native function returned",
    f"swapped([0] * 99999), {CHURN}, swapped(0)": "its native function returned",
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
        held = f"(lambda held: (swapped(held), {CHURN}, swapped(0))[2])([7])"
        self.assertEqual(self.call("./out", held).stdout, "[7]\n")
        for expression, words in MISTAKES.items():
            with self.subTest(expression):
                status = -(signal.SIGSEGV if "ROM" in words else signal.SIGILL)
                self.assertIn(words, self.call("./out", expression, status=status).stderr)


if __name__ == "__main__":
    unittest.main()
