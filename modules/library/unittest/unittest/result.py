"""What a run of tests found, and how it is printed."""

from __future__ import annotations

import sys
import time
import traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _describe(details: Any) -> str:
    """A traceback without the frames of this package."""
    summary = traceback.TracebackException(*details, compact=True)
    frames = [frame for frame, _ in traceback.walk_tb(details[2])]
    summary.stack[:] = [entry for entry, frame in zip(summary.stack, frames)
                        if "__unittest" not in frame.f_globals]
    return "".join(summary.format())


class TestResult:
    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.failures: list[tuple[Any, str]] = []
        self.errors: list[tuple[Any, str]] = []
        self.skipped: list[tuple[Any, str]] = []
        self.expectedFailures: list[tuple[Any, str]] = []
        self.unexpectedSuccesses: list[Any] = []
        self.testsRun = 0
        self.shouldStop = self.failfast = False

    def _announce(self, test: Any, sign: str, words: str) -> None:
        pass

    def _add_fault(self, faults: list[Any], entry: Any) -> None:
        faults.append(entry)
        if self.failfast:
            self.stop()

    def startTestRun(self) -> None:
        pass

    def stopTestRun(self) -> None:
        pass

    def startTest(self, test: Any) -> None:
        self.testsRun += 1

    def stopTest(self, test: Any) -> None:
        pass

    def addSuccess(self, test: Any) -> None:
        self._announce(test, ".", "ok")

    def addFailure(self, test: Any, err: Any) -> None:
        self._add_fault(self.failures, (test, _describe(err)))
        self._announce(test, "F", "FAIL")

    def addError(self, test: Any, err: Any) -> None:
        self._add_fault(self.errors, (test, _describe(err)))
        self._announce(test, "E", "ERROR")

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            failed = issubclass(err[0], test.failureException)
            (TestResult.addFailure if failed else TestResult.addError)(self, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))
        self._announce(test, "s", f"skipped {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, _describe(err)))
        self._announce(test, "x", "expected failure")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._add_fault(self.unexpectedSuccesses, test)
        self._announce(test, "u", "unexpected success")

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or self.unexpectedSuccesses)

    def stop(self) -> None:
        self.shouldStop = True

    def printErrors(self) -> None:
        pass


class TextTestResult(TestResult):
    separator1, separator2 = "=" * 70, "-" * 70

    def __init__(self, stream: Any, descriptions: bool, verbosity: int) -> None:
        super().__init__()
        self.stream, self.descriptions, self._verbosity = stream, descriptions, verbosity
        self._awaited: Any = None  # the test whose line has been begun

    def _write(self, text: str) -> None:
        print(text, end="", file=self.stream, flush=True)

    def getDescription(self, test: Any) -> str:
        summary = self.descriptions and test.shortDescription()
        return f"{test}\n{summary}" if summary else str(test)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self._verbosity > 1:
            self._write(f"{self.getDescription(test)} ... ")
            self._awaited = test

    def _announce(self, test: Any, sign: str, words: str) -> None:
        if self._verbosity > 1:
            if test is not self._awaited:
                margin = "\n" * (self._awaited is not None) + "  " * hasattr(test, "test_case")
                self._write(f"{margin}{self.getDescription(test)} ... ")
            self._awaited = None
            self._write(words + "\n")
        elif self._verbosity:
            self._write(sign)

    def printErrors(self) -> None:
        self._write("\n" if self._verbosity else "")
        for kind, faults in ("ERROR", self.errors), ("FAIL", self.failures):
            for test, text in faults:
                self._write(f"{self.separator1}\n{kind}: {self.getDescription(test)}\n"
                            f"{self.separator2}\n{text}\n")
        if self.unexpectedSuccesses:
            self._write(self.separator1 + "\n")
        for test in self.unexpectedSuccesses:
            self._write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")


class TextTestRunner:
    def __init__(self, stream: Any = None, descriptions: bool = True, verbosity: int = 1,
                 failfast: bool = False, *, resultclass: Any = None) -> None:
        self.stream = sys.stderr if stream is None else stream
        self.descriptions, self.verbosity, self.failfast = descriptions, verbosity, failfast
        self.resultclass = resultclass or TextTestResult

    def run(self, test: Any) -> Any:
        result = self.resultclass(self.stream, self.descriptions, self.verbosity)
        result.failfast = self.failfast
        started = time.monotonic()
        result.startTestRun()
        try:
            test(result)
        finally:
            result.stopTestRun()
        seconds = time.monotonic() - started
        result.printErrors()
        kinds = {"failures": result.failures, "errors": result.errors, "skipped": result.skipped,
                 "expected failures": result.expectedFailures,
                 "unexpected successes": result.unexpectedSuccesses}
        counts = ", ".join(f"{name}={len(found)}" for name, found in kinds.items() if found)
        print(f"{TextTestResult.separator2}\n"
              f"Ran {result.testsRun} test{'s' * (result.testsRun != 1)}"
              f" in {seconds:.3f}s\n\n{'OK' if result.wasSuccessful() else 'FAILED'}"
              + (f" ({counts})" if counts else ""), file=self.stream, flush=True)
        return result
