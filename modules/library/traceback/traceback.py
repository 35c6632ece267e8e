"""Tracebacks as data and as text. Kiln records no columns, so lines have no carets under them."""

from __future__ import annotations

import linecache
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = """extract_stack extract_tb format_exception format_exception_only format_list
    format_stack format_tb print_exc format_exc print_exception print_stack print_tb clear_frames
    FrameSummary StackSummary TracebackException walk_stack walk_tb""".split()

_ABSENT: Any = object()
_REPEATS_SHOWN = 3
_CAUSED = "\nThe above exception was the direct cause of the following exception:\n\n"
_DURING = "\nDuring handling of the above exception, another exception occurred:\n\n"


# ---- Frames ----

class FrameSummary:
    def __init__(self, filename: str, lineno: int | None, name: str, *, lookup_line: bool = True,
                 locals: Any = None, line: str | None = None, end_lineno: int | None = None,
                 colno: int | None = None, end_colno: int | None = None) -> None:
        self.filename, self.lineno, self.name, self._line = filename, lineno, name, line
        self.end_lineno, self.colno, self.end_colno = end_lineno, colno, end_colno
        self.locals = {key: repr(value) for key, value in locals.items()} if locals else None
        if lookup_line:
            self.line

    @property
    def line(self) -> str | None:
        if self._line is None and self.lineno is not None:
            self._line = linecache.getline(self.filename, self.lineno)
        return self._line and self._line.strip()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __len__(self) -> int:
        return 4

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, FrameSummary):
            return self[:3] == other[:3] and self.locals == other.locals
        return tuple(self) == other if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


def walk_stack(f: Any) -> Iterator[tuple[Any, int]]:
    def walk(frame: Any) -> Iterator[tuple[Any, int]]:
        while frame is not None:
            yield frame, frame.f_lineno
            frame = frame.f_back
    return walk(sys._getframe(1) if f is None else f)


def walk_tb(tb: Any) -> Iterator[tuple[Any, int]]:
    while tb is not None:
        yield tb.tb_frame, tb.tb_lineno
        tb = tb.tb_next


class StackSummary(list):  # type: ignore[type-arg]
    @classmethod
    def extract(cls, frame_gen: Any, *, limit: int | None = None, lookup_lines: bool = True,
                capture_locals: bool = False) -> StackSummary:
        if limit is None and getattr(sys, "tracebacklimit", None) is not None:
            limit = max(getattr(sys, "tracebacklimit"), 0)
        frames = list(frame_gen)
        frames = frames[limit:] if limit is not None and limit < 0 else frames[:limit]
        for filename in {frame.f_code.co_filename for frame, _ in frames}:
            linecache.checkcache(filename)
        return cls(FrameSummary(frame.f_code.co_filename, lineno, frame.f_code.co_name,
                                lookup_line=lookup_lines,
                                locals=frame.f_locals if capture_locals else None)
                   for frame, lineno in frames)

    @classmethod
    def from_list(cls, a_list: Any) -> StackSummary:
        return cls(entry if isinstance(entry, FrameSummary)
                   else FrameSummary(*entry[:3], line=entry[3]) for entry in a_list)

    def format_frame_summary(self, frame_summary: FrameSummary) -> str | None:
        filename, lineno, name, line = frame_summary
        details = [line] if line else []
        details += [f"{key} = {text}" for key, text in sorted((frame_summary.locals or {}).items())]
        return "\n    ".join([f'  File "{filename}", line {lineno}, in {name}', *details]) + "\n"

    def format(self) -> list[str]:
        runs: list[tuple[Any, list[str]]] = []  # of frames at one place
        for frame in self:
            text, place = self.format_frame_summary(frame), (frame.filename, frame.lineno,
                                                             frame.name)
            if text is not None:
                if not runs or runs[-1][0] != place:
                    runs.append((place, []))
                runs[-1][1].append(text)
        lines = []
        for _, texts in runs:
            lines += texts[:_REPEATS_SHOWN]
            if (hidden := len(texts) - _REPEATS_SHOWN) > 0:
                lines.append(f"  [Previous line repeated {hidden} more time{'s' * (hidden > 1)}]\n")
        return lines


# ---- Exceptions ----

def _text_of(value: Any, what: str, convert: Any = str) -> str:
    try:
        return convert(value)
    except BaseException:
        return f"<{what} {convert.__name__}() failed>"


def _indented(chunks: Any, prefix: str) -> Iterator[str]:
    for chunk in chunks:
        yield "".join(prefix + line for line in chunk.splitlines(True))


def _is_group(error: Any) -> bool:
    return any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__)


class TracebackException:
    """All that is needed to print an exception later, with no hold on its frames."""

    def __init__(self, exc_type: Any, exc_value: Any, exc_traceback: Any, *,
                 limit: int | None = None, lookup_lines: bool = True, capture_locals: bool = False,
                 compact: bool = False, max_group_width: int = 15,
                 max_group_depth: int = 10) -> None:
        options = dict(limit=limit, lookup_lines=lookup_lines, capture_locals=capture_locals)
        seen = {id(exc_value)}
        unlinked = [(self, exc_value)]  # A chain may be longer than the recursion limit.

        def summary(error: Any, even_if_seen: bool = False) -> Any:
            if error is None or id(error) in seen and not even_if_seen:
                return None
            seen.add(id(error))
            result = TracebackException.__new__(TracebackException)
            result._describe(type(error), error, error.__traceback__, options)
            unlinked.append((result, error))
            return result

        self._describe(exc_type, exc_value, exc_traceback, options)
        while unlinked:
            link, error = unlinked.pop()
            link.max_group_width, link.max_group_depth = max_group_width, max_group_depth
            if error is not None:
                link.__cause__ = summary(error.__cause__)
                if not compact or link.__cause__ is None and not link.__suppress_context__:
                    link.__context__ = summary(error.__context__)
                if _is_group(error):
                    link.exceptions = [summary(member, True) for member in error.exceptions]

    max_group_width: int
    max_group_depth: int
    __cause__: Any = None
    __context__: Any = None
    exceptions: Any = None

    def _describe(self, kind: Any, error: Any, traceback: Any, options: Any) -> None:
        self.stack = StackSummary.extract(walk_tb(traceback), **options)
        self.exc_type = kind
        self._str = _text_of(error, "exception")
        self.__notes__ = getattr(error, "__notes__", None)
        self.__suppress_context__ = error is not None and error.__suppress_context__
        if kind and issubclass(kind, SyntaxError):
            self.filename, self.text, self.msg = error.filename, error.text, error.msg
            self.offset, self.end_offset = error.offset, getattr(error, "end_offset", None)
            self.lineno, self.end_lineno = [None if line is None else str(line) for line in (
                error.lineno, getattr(error, "end_lineno", None))]

    @classmethod
    def from_exception(cls, exc: BaseException, *args: Any, **kwargs: Any) -> TracebackException:
        return cls(type(exc), exc, exc.__traceback__, *args, **kwargs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TracebackException):
            return NotImplemented
        return vars(self) == vars(other)

    def __str__(self) -> str:
        return self._str

    def _format_syntax_error(self, title: str) -> Iterator[str]:
        if self.lineno is not None:
            yield f'  File "{self.filename or "<string>"}", line {self.lineno}\n'
        if self.text is not None:
            line = self.text.rstrip("\n")
            shown = line.lstrip(" \n\f")
            yield f"    {shown}\n"
            column = (self.offset or 0) - 1 - (len(line) - len(shown))
            if column >= 0:
                margin = "".join(each if each.isspace() else " " for each in shown[:column])
                yield f"    {margin}{'^' * max((self.end_offset or 0) - self.offset, 1)}\n"
        place = f" ({self.filename})" if self.lineno is None and self.filename is not None else ""
        yield f"{title}: {self.msg or '<no detail available>'}{place}\n"

    def format_exception_only(self) -> Iterator[str]:
        kind, notes = self.exc_type, self.__notes__
        title = "None" if kind is None else kind.__qualname__
        if kind is not None and kind.__module__ not in ("__main__", "builtins"):
            home = kind.__module__ if isinstance(kind.__module__, str) else "<unknown>"
            title = f"{home}.{title}"
        if kind is not None and issubclass(kind, SyntaxError):
            yield from self._format_syntax_error(title)
        else:
            yield f"{title}: {self._str}\n" if self._str else f"{title}\n"
        if isinstance(notes, (list, tuple)):
            yield from [line + "\n" for note in notes
                        for line in _text_of(note, "note").split("\n")]
        elif notes is not None:
            yield _text_of(notes, "__notes__", repr)

    def _format_alone(self, heading: str) -> Iterator[str]:
        if self.stack:
            yield heading + "Traceback (most recent call last):\n"
            yield from self.stack.format()
        yield from self.format_exception_only()

    def _format_group(self, chain: bool, depth: int) -> Iterator[str]:
        margin = "  " * depth
        if depth > self.max_group_depth:
            yield f"{margin}| ... (max_group_depth is {self.max_group_depth})\n"
            return
        for count, text in enumerate(_indented(self._format_alone("Exception Group "),
                                               margin + "| ")):
            yield text.replace("|", "+", 1) if depth == 1 and count == 0 and self.stack else text
        shown = self.exceptions[:self.max_group_width]
        hidden = len(self.exceptions) - len(shown)
        text = ""
        for number, member in enumerate(shown + [None] * (hidden > 0), 1):
            corner = "+-" if number == 1 else "  "
            yield f"{margin}{corner}+{'-' * 16} {number if member else '...'} {'-' * 16}\n"
            more = [f"{margin}  | and {hidden} more exception{'s' * (hidden > 1)}\n"]
            for text in member._format(chain, depth + 1) if member else more:
                yield text
        if text.strip() != "+" + "-" * 36:  # A group that comes last has closed this one too.
            yield f"{margin}  +{'-' * 36}\n"

    def _format(self, chain: bool, depth: int) -> Iterator[str]:
        story: list[tuple[Any, str]] = [(self, "")]  # from the latest back, with what follows each
        while chain:
            link = story[-1][0]
            if link.__cause__ is not None:
                story.append((link.__cause__, _CAUSED))
            elif link.__context__ is not None and not link.__suppress_context__:
                story.append((link.__context__, _DURING))
            else:
                break
        margin = "  " * depth + "| " if depth else ""
        for link, bridge in reversed(story):
            if link.exceptions is None:
                yield from _indented(link._format_alone(""), margin)
            else:
                yield from link._format_group(chain, depth or 1)
            if bridge:
                yield from _indented([bridge], margin)

    def format(self, *, chain: bool = True) -> Iterator[str]:
        return self._format(chain, 0)

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        _write(self.format(chain=chain), file)


# ---- The functions ----

def _write(chunks: Any, file: Any) -> None:
    for chunk in chunks:
        print(chunk, end="", file=sys.stderr if file is None else file)


def _summarize(exc: Any, value: Any, tb: Any, limit: int | None = None) -> TracebackException:
    if (value is _ABSENT) != (tb is _ABSENT):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _ABSENT:
        if exc is not None and not isinstance(exc, BaseException):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, getattr(exc, "__traceback__", None)
    return TracebackException(type(value), value, tb, limit=limit, compact=True)


def format_exception(exc: Any, /, value: Any = _ABSENT, tb: Any = _ABSENT, limit: int | None = None,
                     chain: bool = True) -> list[str]:
    return list(_summarize(exc, value, tb, limit).format(chain=chain))


def format_exception_only(exc: Any, /, value: Any = _ABSENT) -> list[str]:
    return list(_summarize(None, exc if value is _ABSENT else value, None).format_exception_only())


def print_exception(exc: Any, /, value: Any = _ABSENT, tb: Any = _ABSENT, limit: int | None = None,
                    file: Any = None, chain: bool = True) -> None:
    _write(format_exception(exc, value, tb, limit, chain), file)


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(*sys.exc_info(), limit=limit, chain=chain))  # type: ignore


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    _write([format_exc(limit, chain)], file)


def format_list(extracted_list: Any) -> list[str]:
    return StackSummary.from_list(extracted_list).format()


def print_list(extracted_list: Any, file: Any = None) -> None:
    _write(format_list(extracted_list), file)


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    return StackSummary.extract(walk_tb(tb), limit=limit)


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return extract_tb(tb, limit).format()


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    _write(format_tb(tb, limit), file)


def extract_stack(f: Any = None, limit: int | None = None) -> StackSummary:
    stack = StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)
    stack.reverse()
    return stack


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    return extract_stack(f or sys._getframe(1), limit).format()


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    _write(format_stack(f or sys._getframe(1), limit), file)


def clear_frames(tb: Any) -> None:
    for frame, _ in walk_tb(tb):
        try:
            frame.clear()
        except RuntimeError:  # It is still running.
            pass
