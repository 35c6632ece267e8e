"""The files that the agent names, and the lines of them at which a program can stop."""

from __future__ import annotations

import os
import re
import sys

import _kiln_host

from kiln_tool import files
from kiln_tool.catalog import standard_folders
from kiln_tool.debugging import DebugError
from kiln_tool.errors import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

    from kiln_tool.product import Product

OF_INSTALLERS = ("/site-packages/", "/dist-packages/")
STARRED = (4, 8)  # the flags of code that has *args, and **keywords


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, type(code)):
            yield from nested(each)


def compile_watched(data: bytes, path: str) -> CodeType:
    """As the program's code is compiled, which is so wherever a trace function has been set."""
    sys.settrace(lambda *event: None)
    sys.settrace(None)
    top: CodeType = compile(data, path, "exec")
    return top


def lines_of(code: CodeType) -> set[int]:
    return {line for _, _, line in code.co_lines() if line}


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        try:
            self._data = files.read(path)
        except OSError as error:
            raise DebugError(f"cannot read '{shown(path)}': {error.strerror}") from None
        self.lines = files.source_lines(self._data)
        self._functions: list[tuple[CodeType, set[int]]] = []

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def functions(self) -> list[tuple[CodeType, set[int]]]:
        """Each piece of code and its lines, the outer before the inner."""
        if not self._functions:
            try:
                top = compile_watched(self._data, self.path)
            except (SyntaxError, ValueError) as error:
                raise DebugError(f"'{shown(self.path)}' cannot be compiled: {error}") from None
            self._functions = [(code, lines_of(code)) for code in nested(top)]
        return self._functions

    def stop_for(self, line: int) -> int:
        """That line, or else the next that has code."""
        later = [each for _, lines in self.functions() for each in lines if each >= line]
        if line < 1 or not later:
            raise DebugError(f"'{shown(self.path)}' has no code at line {line}"
                             + ", or after it" * (line > 0))
        return min(later)

    def owners_of(self, line: int) -> list[int]:
        """The first lines of the functions that have this one."""
        return [code.co_firstlineno for code, lines in self.functions() if line in lines]

    def body_of(self, name: str) -> int | None:
        """The first line that a call of a function runs. Its class may be left out of its name."""
        for code, lines in self.functions()[1:]:
            if ("." + code.co_qualname).endswith("." + name) and lines:
                inner = [line for line in lines if not self._is_heading(line)]
                return min(inner or [max(lines)])
        return None

    def _is_heading(self, line: int) -> bool:
        return bool(re.match(r"\s*(@|(async\s+)?def\s|class\s)", self.line(line)))

    def _running(self, name: str, line: int) -> tuple[CodeType, range]:
        """The function of this name that has that line, or else the file's top level."""
        for code, _ in reversed(self.functions()[1:]):
            last = max(max(lines_of(each), default=0) for each in nested(code))
            if code.co_name == name and code.co_firstlineno <= line <= last:
                return code, range(code.co_firstlineno, last + 1)
        return self.functions()[0][0], range(1, len(self.lines) + 1)

    def extent_of(self, name: str, line: int) -> range:
        return self._running(name, line)[1]

    def parameters_of(self, name: str, line: int) -> tuple[str, ...]:
        code = self._running(name, line)[0]
        starred = sum(bool(code.co_flags & flag) for flag in STARRED)
        return code.co_varnames[:code.co_argcount + code.co_kwonlyargcount + starred]


class Sources:
    """A script has no `product`, and its relative names start from `folder`. Paths are real."""

    def __init__(self, home: str, folder: str, product: Product | None = None) -> None:
        self._folder = folder
        self._paths: dict[str, str | None] = {}  # by the agent's names for them
        self._libraries = [os.path.realpath(each) + "/" for each in (
            home + "/modules", home + "/tools", _kiln_host.python_library()) if each]
        self._borrowed: set[str] = set()
        self._is_closed = product is not None and not product.has_standard("pathimport")
        self._standard = [] if product else list(standard_folders(home, []).values())
        self._is_remote = product is not None and product.target.is_firmware
        for module in product.modules.values() if product else ():
            if product and module.source:
                path = self._paths[product.file_name_of(module)] = os.path.realpath(module.source)
                self._borrowed.update([path] * bool(module.origin))

    def path_of(self, name: str) -> str | None:
        """The agent has none, so that it is never stepped into."""
        if name.removeprefix("0").startswith("_debugger"):
            return None
        if name not in self._paths and not self._is_remote:
            places = [os.path.join(each, name) for each in self._standard + [self._folder]]
            self._paths[name] = next((os.path.realpath(each) for each in places
                                      if os.path.isfile(each)), None)
        return self._paths.get(name)

    def is_users(self, path: str) -> bool:
        return not (path in self._borrowed or path.startswith(tuple(self._libraries))
                    or any(each in path for each in OF_INSTALLERS))

    def known(self) -> list[str]:
        """All of a product's, or those of a script that have been met. The user's come first."""
        return sorted(filter(None, self._paths.values()), key=lambda path: not self.is_users(path))

    def may_run(self, path: str) -> bool:
        return not (self._is_closed or self._is_remote) or path in self._paths.values()
