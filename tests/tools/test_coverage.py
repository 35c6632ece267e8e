"""`kiln test --coverage`, and what a failed `assert` shows."""

import unittest

from support import Case

PUMP = '''\
"""A pump."""
log = []


def start():
    log.append("started")


def stop():
    log.append("stopped")


def rate(level):
    if level > 10:
        return 0
    elif level < 0:
        raise ValueError(level)
    for step in range(level):
        if step == 5:
            break
    else:
        pass
    return 3


def unused():
    x = 1

    return x
'''
PRODUCT = {
    "manifest.py": "require('pump'); require('alarm')",
    "main.py": "import pump\n",
    "modules/alarm/manifest.py": "module('alarm.py')",
    "modules/alarm/alarm.py": "def ring():\n    pass\n",
    "modules/pump/manifest.py": "module('pump.py'); hooks(start='start', stop='stop')",
    "modules/pump/pump.py": PUMP,
    "modules/pump/tests/test_pump.py": """
        import pump, sys

        def test_that_spoils_the_count():
            sys.settrace(None)

        def test_low():
            assert pump.rate(2) == 3
        """,
    "tests/test_whole.py": "import pump\ndef test_high(): assert pump.rate(11) == 0",
}
TABLE = """
File                    Lines    Run  Share  Not run
main.py                     1      0     0%  1
modules/alarm/alarm.py      2      0     0%  1-2
modules/pump/pump.py       19     15    78%  17, 20, 27-29
Total                      22     15    68%
"""

ASSERTS = {"tests/test_asserts.py": """
    calls = []

    def counted(value):
        calls.append(value)
        return value

    class Shy:
        def __repr__(self):
            raise KeyError

    def test_a_comparison():
        assert counted(2) + 2 == counted(5)

    def test_that_each_was_evaluated_once():
        assert calls == [2, 5]

    def test_a_chain():
        assert 1 < counted(3) < 2 < counted("never"), "a message"

    def test_logic():
        assert not counted([]) and (
            "a" in counted("xyz") or counted(0)) and counted("never")

    def test_a_bad_repr():
        assert Shy() is None

    def test_the_error_is_as_ever():
        try:
            assert counted(1) != 1
        except AssertionError as error:
            assert error.args == () and "never" not in calls
    """}
EXPLANATIONS = ['(most recent call last):\n      File "tests/', """
        assert counted(2) + 2 == counted(5)
    It compared: 4 == 5
""", """
    AssertionError: a message
        assert 1 < counted(3) < 2 < counted("never"), "a message"
    It compared: 1 < 3
    It compared: 3 < 2
FAILED""", """
        assert not counted([]) and (
            "a" in counted("xyz") or counted(0)) and counted("never")
    It tested: []
    It compared: 'a' in 'xyz'
    It tested: 0
FAILED""", "It compared: <its repr() raised KeyError> is None\n", "\n2 passed, 4 failed\n"]


class Coverage(Case):
    options = ()

    def test_lines_are_counted_across_modules_and_hooks(self):
        self.product(PRODUCT, "an app")
        output = self.kiln("test", "an app", "--lcov", "out.info", *self.options).stdout
        self.assertIn(TABLE, output)
        self.assertIn("test_that_spoils_the_count: lines went uncounted", output)
        self.assertIn("\nDA:14,2\nDA:15,1\nDA:16,1\nDA:17,0\nDA:18,3\nDA:19,2\n",
                      (self.folder / "out.info").read_text())
        self.assertIn("(15 of 22 lines)", self.call("genhtml", "out.info", "-o", "html").stdout)

    def test_a_failed_assert_shows_its_line_and_its_values(self):
        self.product(ASSERTS)
        output = self.kiln("test", "app", *self.options, status=1).stdout
        for text in EXPLANATIONS:
            self.assertIn(text, output)


class OnAPc(Case):
    def test_one_module_is_measured_alone_and_in_its_threads(self):
        self.product({**PRODUCT, "modules/alarm/tests/test_alarm.py": """
            import alarm, pump, threading

            def test_in_a_thread():
                thread = threading.Thread(target=alarm.ring)
                thread.start()
                thread.join()
            """, "modules/alarm/manifest.py": "require('pump'); module('alarm.py')"})
        output = self.kiln("test", "app/modules/alarm", "--coverage").stdout
        self.assertIn("Not run\nmodules/alarm/alarm.py      2      2   100%\nTotal", output)
        self.assertIn("LH:2", (self.folder / "app/build/watched/lcov.info").read_text())

    def test_it_does_not_go_with_accelerating(self):
        self.product(PRODUCT)
        self.assertIn("never accelerated",
                      self.kiln("test", "app", "--coverage", "--accelerate", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
