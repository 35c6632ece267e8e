"""What a module's tests found, as tools/testing/runner.py reports it."""

from __future__ import annotations

import time

from kiln_tool import assertions

MARK = "\x1ekiln "
OWN_FRAME = '  File "__main__.py", line '  # the runner's, in a traceback
VERDICTS = ["passed", "skipped", "failure", "error"]  # from best to worst
MOST_LINES = 1000  # of one test's output, of which the last are kept


class Case:
    def __init__(self, name: str) -> None:
        self.name = name
        self.verdict = ""
        self.message = ""
        self.lines: list[str] = []
        self.started = time.monotonic()
        self.seconds = 0.0

    def is_bad(self) -> bool:
        return self.verdict in ("failure", "error")

    def output(self) -> list[str]:
        return self.lines[-MOST_LINES:]


class Suite:
    """Whatever happens between tests, such as in a fixture, is put down to the file."""

    def __init__(self, name: str, folder: str) -> None:
        self.name = name
        self.cases: list[Case] = []
        self.counts: list[str] = []  # see Coverage.add()
        self.lapses: list[str] = []  # the tests in which the counting of lines stopped
        self._folder = folder  # the product's
        self._file = name
        self._current = Case(name)
        self._has_ended = False

    def count(self, *verdicts: str) -> int:
        return sum(case.verdict in verdicts for case in self.cases)

    def hear(self, line: str) -> None:
        text, mark, report = line.partition(MARK)
        if (text or not mark) and not text.startswith(OWN_FRAME):
            self._current.lines.append(text)
            del self._current.lines[:MOST_LINES * (len(self._current.lines) > 2 * MOST_LINES)]
        word, _, detail = report.partition(" ")
        if word in VERDICTS:
            self.judge(word, detail)
        elif word == "assert":
            self._current.lines += ["    " + each for each
                                    in assertions.quoted(self._folder, self._current.lines)]
        elif word in ("compared", "tested"):
            self._current.lines.append(f"It {word}: {detail}")
        elif word == "counts":
            self.counts.append(detail)
        elif word == "lapse":
            self.lapses.append(self._current.name)
        elif mark:
            self._has_ended = word == "end"
            self._file = detail if word == "file" else self.name if word == "end" else self._file
            self._current = Case(detail if word == "start" else self._file)

    def judge(self, verdict: str, message: str) -> None:
        """A test that has parts may be judged more than once, and the worst counts."""
        case = self._current
        if not case.verdict:
            self.cases.append(case)
        if not case.verdict or VERDICTS.index(verdict) > VERDICTS.index(case.verdict):
            case.verdict, case.message = verdict, message
        case.seconds = time.monotonic() - case.started

    def finish(self, status: int | None, seconds: float) -> None:
        if status is None:
            cause = f"it was still running after {seconds:g} s"
        else:
            cause = (f"it died of signal {-status}" if status < 0
                     else f"it ended with status {status}")
        if status != 0 or not self._has_ended:
            self.judge("error", cause + ("" if self._has_ended else ", so no later test ran"))
