"""The assert... methods of a TestCase. Those that need `re` or `logging` import it by name."""

from __future__ import annotations

import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True  # Reports leave out the frames of a module that has this.


def _shown(value: object) -> str:
    try:
        return repr(value)
    except Exception:
        return object.__repr__(value)


def _pattern(regex: Any) -> Any:
    return __import__("re").compile(regex)


def _first_difference(first: Any, second: Any) -> str:
    if isinstance(first, dict):
        keys = [key for key in {**first, **second}
                if key not in first or key not in second or first[key] != second[key]]
        return f"Keys that differ: {_shown(keys)}"
    if isinstance(first, (set, frozenset)):
        return (f"Only in the first: {_shown(first - second)}\n"
                f"Only in the second: {_shown(second - first)}")
    for index, (one, other) in enumerate(zip(first, second)):
        if one is not other and one != other:
            return f"First differing element {index}:\n{_shown(one)}\n{_shown(other)}"
    return f"The lengths are {len(first)} and {len(second)}."


class _Expectation:
    """What assertRaises() and assertWarns() share: each takes a callable or is used in `with`."""

    _base: type

    def __init__(self, test: Assertions, expected: Any, regex: Any = None) -> None:
        kinds = expected if isinstance(expected, tuple) else (expected,)
        if not all(isinstance(kind, (type, tuple)) and (
                isinstance(kind, tuple) or issubclass(kind, self._base)) for kind in kinds):
            raise TypeError(f"arg 1 must be a subclass of {self._base.__name__} or a tuple of them")
        self.test, self.expected = test, expected
        self.regex = None if regex is None else _pattern(regex)
        self.msg, self.culprit = None, ""

    def apply(self: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not args:
            self.msg = keywords.pop("msg", None)
            if keywords:
                raise TypeError(f"{next(iter(keywords))!r} is an invalid keyword argument")
            return self
        self.culprit = f" by {getattr(args[0], '__name__', args[0])}"
        with self:
            args[0](*args[1:], **keywords)

    def _fail_absent(self, verb: str) -> None:
        name = getattr(self.expected, "__name__", self.expected)
        self.test._check(False, self.msg, "{} not " + verb + "{}", name, self.culprit, show=str)

    def _matches(self, found: object) -> bool:
        return self.regex is None or self.regex.search(str(found)) is not None

    def _fail_mismatch(self: Any, found: object) -> None:
        self.test._check(False, self.msg, '"{}" does not match "{}"', self.regex.pattern, found,
                         show=str)


class _Raises(_Expectation):
    _base = BaseException

    def __enter__(self) -> _Raises:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            self._fail_absent("raised")
        if not issubclass(kind, self.expected):
            return False
        self.exception = error.with_traceback(None)
        if not self._matches(error):
            self._fail_mismatch(error)
        return True


class _Warns(_Expectation):
    _base = Warning

    def __enter__(self) -> _Warns:
        self._catcher = warnings.catch_warnings(record=True)
        self.warnings = self._catcher.__enter__()
        warnings.simplefilter("always", self.expected)
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._catcher.__exit__(kind, error, traceback)
        if kind is not None:
            return
        fitting = [each for each in self.warnings if isinstance(each.message, self.expected)]
        for each in fitting:
            if self._matches(each.message):
                self.warning, self.filename, self.lineno = each.message, each.filename, each.lineno
                return
        if fitting:
            self._fail_mismatch(fitting[0].message)
        self._fail_absent("triggered")


class _Logs:
    """Stands in for the handlers of a logger."""

    def __init__(self, test: Assertions, logger: Any, level: Any, wanted: bool) -> None:
        logging = __import__("logging")
        self._logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self._handler = logging.Handler(level or logging.INFO)
        self._handler.emit = self._emit
        self._handler.setFormatter(logging.Formatter("%(levelname)s:%(name)s:%(message)s"))
        self._test, self._wanted = test, wanted
        self.records: list[Any] = []
        self.output: list[str] = []

    def _emit(self, record: Any) -> None:
        self.records.append(record)
        self.output.append(self._handler.format(record))

    def _exchange(self, handlers: Any, level: int, propagate: bool) -> None:
        logger = self._logger
        self._saved = logger.handlers, logger.level, logger.propagate
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)

    def __enter__(self) -> _Logs | None:
        self._exchange([self._handler], self._handler.level, False)
        return self if self._wanted else None

    def __exit__(self, kind: Any, *error: Any) -> None:
        self._exchange(*self._saved)
        if kind is None and not self._wanted and self.records:
            self._test.fail(f"Unexpected logs found: {self.output!r}")
        if kind is None and self._wanted and not self.records:
            level = __import__("logging").getLevelName(self._handler.level)
            self._test.fail(f"no logs of level {level} or higher triggered on {self._logger.name}")


class Assertions:
    failureException: type[BaseException] = AssertionError
    longMessage = True
    maxDiff: int | None = 640

    def fail(self, msg: Any = None) -> Any:
        raise self.failureException(msg)

    def _formatMessage(self, msg: Any, standardMsg: str) -> Any:
        return standardMsg if msg is None else f"{standardMsg} : {msg}" if self.longMessage else msg

    def _check(self, holds: Any, msg: Any, template: str, *values: Any, show: Any = _shown) -> None:
        if not holds:
            self.fail(self._formatMessage(msg, template.format(*map(show, values))))

    def addTypeEqualityFunc(self, typeobj: type, function: Any) -> None:
        self.__dict__.setdefault("_equalities", {})[typeobj] = function

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        kind = type(first) if type(first) is type(second) else None
        if kind in getattr(self, "_equalities", ()):
            getattr(self, "_equalities")[kind](first, second, msg=msg)
        elif not first == second:
            text = f"{_shown(first)} != {_shown(second)}"
            if kind in (list, tuple, dict, set, frozenset):
                text += "\n\n" + _first_difference(first, second)
            self.fail(self._formatMessage(msg, text))

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self._check(first != second, msg, "{} == {}", first, second)

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        self._check(expr, msg, "{} is not true", expr)

    def assertFalse(self, expr: Any, msg: Any = None) -> None:
        self._check(not expr, msg, "{} is not false", expr)

    def assertIs(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._check(expr1 is expr2, msg, "{} is not {}", expr1, expr2)

    def assertIsNot(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._check(expr1 is not expr2, msg, "unexpectedly identical: {}", expr1)

    def assertIsNone(self, obj: Any, msg: Any = None) -> None:
        self._check(obj is None, msg, "{} is not None", obj)

    def assertIsNotNone(self, obj: Any, msg: Any = None) -> None:
        self._check(obj is not None, msg, "unexpectedly None")

    def assertIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._check(member in container, msg, "{} not found in {}", member, container)

    def assertNotIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._check(member not in container, msg, "{} unexpectedly found in {}", member, container)

    def assertIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        self._check(isinstance(obj, cls), msg, "{} is not an instance of {}", obj, cls)

    def assertNotIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        self._check(not isinstance(obj, cls), msg, "{} is an instance of {}", obj, cls)

    def assertLess(self, a: Any, b: Any, msg: Any = None) -> None:
        self._check(a < b, msg, "{} not less than {}", a, b)

    def assertLessEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._check(a <= b, msg, "{} not less than or equal to {}", a, b)

    def assertGreater(self, a: Any, b: Any, msg: Any = None) -> None:
        self._check(a > b, msg, "{} not greater than {}", a, b)

    def assertGreaterEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._check(a >= b, msg, "{} not greater than or equal to {}", a, b)

    def _is_near(self, first: Any, second: Any, places: int | None, delta: Any) -> tuple[Any, str]:
        if places is not None and delta is not None and first != second:
            raise TypeError("specify delta or places not both")
        if delta is not None:
            return first == second or abs(first - second) <= delta, f"{delta} delta"
        places = 7 if places is None else places
        return first == second or round(abs(first - second), places) == 0, f"{places} places"

    def assertAlmostEqual(self, first: Any, second: Any, places: int | None = None, msg: Any = None,
                          delta: Any = None) -> None:
        near, margin = self._is_near(first, second, places, delta)
        if not near:
            self._check(False, msg, "{} != {} within " + margin + " ({} difference)", first, second,
                        abs(first - second))

    def assertNotAlmostEqual(self, first: Any, second: Any, places: int | None = None,
                             msg: Any = None, delta: Any = None) -> None:
        near, margin = self._is_near(first, second, places, delta)
        self._check(not near, msg, "{} == {} within " + margin, first, second)

    def _assert_equal_as(self, kind: Any, first: Any, second: Any, msg: Any) -> None:
        self.assertIsInstance(first, kind, msg)
        self.assertIsInstance(second, kind, msg)
        self.assertEqual(first, second, msg)

    def assertSequenceEqual(self, seq1: Any, seq2: Any, msg: Any = None,
                            seq_type: Any = None) -> None:
        if seq_type is None:
            self.assertEqual(list(seq1), list(seq2), msg)
        else:
            self._assert_equal_as(seq_type, seq1, seq2, msg)

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self._assert_equal_as(list, list1, list2, msg)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self._assert_equal_as(tuple, tuple1, tuple2, msg)

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        self._assert_equal_as(dict, d1, d2, msg)

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self._assert_equal_as(str, first, second, msg)

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        self.assertEqual(set(set1), set(set2), msg)

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        unmatched, surplus = list(second), []
        for item in first:
            if item in unmatched:
                unmatched.remove(item)
            else:
                surplus.append(item)
        self._check(not surplus and not unmatched, msg, "Element counts were not equal:\n"
                    "Only in the first: {}\nOnly in the second: {}", surplus, unmatched)

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        regex = _pattern(expected_regex)
        self._check(regex.search(text), msg, "Regex didn't match: {} not found in {}",
                    regex.pattern, text)

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        regex = _pattern(unexpected_regex)
        self._check(not regex.search(text), msg, "Regex matched: {} in {}", regex.pattern, text)

    def assertRaises(self, expected: Any, /, *args: Any, **keywords: Any) -> Any:
        return _Raises(self, expected).apply(args, keywords)

    def assertRaisesRegex(self, expected: Any, regex: Any, /, *args: Any, **keywords: Any) -> Any:
        return _Raises(self, expected, regex).apply(args, keywords)

    def assertWarns(self, expected: Any, /, *args: Any, **keywords: Any) -> Any:
        return _Warns(self, expected).apply(args, keywords)

    def assertWarnsRegex(self, expected: Any, regex: Any, /, *args: Any, **keywords: Any) -> Any:
        return _Warns(self, expected, regex).apply(args, keywords)

    def assertLogs(self, logger: Any = None, level: Any = None) -> Any:
        return _Logs(self, logger, level, True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Any:
        return _Logs(self, logger, level, False)
