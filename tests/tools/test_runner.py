"""The runner of CPython's tests cannot take a crash for an expected failure."""

import sys

from support import ROOT, Case

sys.path.insert(0, str(ROOT / "tests"))
from runner import cpython  # noqa: E402

FIRST = 'echo "@ start a"; echo "@ fail a"'
SECOND = 'echo "@ start b"; echo "@ pass b"'
END = 'echo "@ end test"'


class Verdicts(Case):
    def surprises(self, expected, first_run, later_run=f"{SECOND}; {END}"):
        """With a script in Kiln's place, which says what drive.py would."""
        script = f'case "$*" in *-from*) {later_run};; *) {first_run};; esac'
        self.write({"kiln": "#!/bin/sh\n" + script})
        (self.folder / "kiln").chmod(0o755)
        found = cpython.surprises(cpython.verdicts_of("x", self.folder / "kiln"), expected)
        return [line.partition(",")[0] for line in found]

    def test_expected_verdicts(self):
        self.assertEqual(self.surprises({"a": "fail"}, f"{FIRST}; {SECOND}; {END}"), [])

    def test_other_verdicts(self):
        self.assertEqual(
            self.surprises({"a": "out", "b": "fail", "c": "fail"}, f"{FIRST}; {SECOND}; {END}"),
            ["a: fail", "b: pass", "c: gone"])

    def test_crash_in_a_method_that_may_fail(self):
        for death in "kill -SEGV $$", "kill -KILL $$", "exit 99", "exit 0":
            for excuse in "fail", "crash":
                self.assertEqual(self.surprises({"a": excuse}, f'echo "@ start a"; {death}'),
                                 ["a: crash"])

    def test_crash_outside_any_method(self):
        for run in f"{FIRST}; {END}; exit 99", f"{FIRST}; kill -SEGV $$":
            self.assertEqual(self.surprises({"a": "fail"}, run), ["test_x: crash"])
        self.assertEqual(self.surprises({}, "exit 1"), ["test_x: crash"])

    def test_method_that_comes_late_runs_again(self):
        self.assertEqual(
            self.surprises({"a": "fail"}, f'{FIRST}; echo "@ start b"; kill -KILL $$'), [])
