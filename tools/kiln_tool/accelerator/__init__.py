"""The accelerator, which translates frozen Python to C. docs/architecture.md has the design.

    functions.py   bytecode, its loops and its live registers
    guessing.py    what each register holds, with atoms.py, outside.py, hints.py and classes.py
    training.py    the same from a run, and what is hot
    ranges.py      the steps and the lengths of loops over range()
    choosing.py    what to translate; and plans.py, where control goes into it
    writer.py      the C, with arithmetic.py, complexes.py, objects.py, items.py, calls.py
                   and flow.py
    source.py      how that is laid out
"""

from __future__ import annotations

from kiln_tool import files
from kiln_tool.accelerator import arithmetic, calls, complexes, flow, items, objects, source
from kiln_tool.accelerator.choosing import TURNS, Choice, obstacle
from kiln_tool.accelerator.functions import CLASS, MODULE, Function, functions_of
from kiln_tool.accelerator.guessing import Guesser
from kiln_tool.accelerator.hints import Hints
from kiln_tool.accelerator.plans import Plan, Unit
from kiln_tool.accelerator.writer import Writer
from kiln_tool.usage import Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from _kiln_freezer import Translation

    Trainer = Callable[[dict[str, list[Function]]], dict[Function, int]]

RULES = {**arithmetic.RULES, **calls.RULES, **complexes.RULES, **flow.RULES,
         **items.RULES, **objects.RULES}
# How much of a module is translated: what is marked native, what should gain too, or all of it.
MARKED, GAINFUL, ALL = range(3)
MOST_SITES = 0xFFFF
# With these a function can see its own variables, and with the others those of any that is running.
SEE_OWN = {"locals", "vars", "dir", "eval", "exec"}
SEE_OTHERS = {"f_locals", "getargvalues", "capture_locals", "getgeneratorlocals",
              "getcoroutinelocals", "breakpoint"}


class Subject:
    """A module to accelerate."""

    def __init__(self, usage: Usage, file_name: str, scope: int) -> None:
        self.module, self.file_name, self.scope = usage.module, file_name, scope
        self.text = self.module.text or files.read(self.module.source or "")
        self.functions = functions_of(usage.report.code, self.module.name)


class Verdict:
    """What became of a function."""

    def __init__(self, function: Function, file_name: str) -> None:
        self.name, self.file, self.line = function.title, file_name, function.line
        self.symbol = ""  # of its C function, if it has one
        self.why = ""  # why it has none, or else what keeps it slow
        self.slow_line: int | None = None


def sees_other_frames(usage: Usage) -> bool:
    """A built-in that is handed on may be called by any function, under another name."""
    return bool(SEE_OTHERS & usage.words or "builtins" in usage.words and SEE_OWN & usage.words) \
        or any(use.arguments is None for word in SEE_OWN for use in usage.uses(word, "read"))


class Accelerator:
    """`others` are all of the program's own code. `library` names those modules that are Kiln's, of
    which something is known."""

    def __init__(self, subjects: list[Subject], others: list[Usage], library: set[str],
                 train: Trainer | None = None) -> None:
        every = [function for subject in subjects for function in subject.functions]
        modules = {each.module.name: each.module for each in subjects}
        self._guesser = Guesser(modules, every, library)
        self._marked: set[Function] = set()
        for subject in subjects:
            hints = Hints(subject.text, subject.file_name, subject.functions)
            hints.give(self._guesser)
            self._marked.update(hints.native())
        self._guesser.run()
        counts = train({each.module.name: each.functions for each in subjects}) if train else {}
        self._choice = Choice(self._guesser, every, counts)
        self._is_watched = any(map(sees_other_frames, others))
        self.include_dirs: list[str] = []
        self.verdicts: list[Verdict] = []
        self._written = {each.module.name: self._translate(each) for each in subjects}

    def translations(self, name: str) -> tuple[dict[int, Translation], int]:
        """What the freezer needs to know of a module's, and the number of its sites."""
        unit = self._written[name][0]
        return {each.number: (plan.name, plan.entries, plan.tally, plan.is_direct,
                              plan.keeps_variables)
                for each, plan in unit.plans.items()}, unit.site_count

    def text(self, name: str) -> str:
        """The C that goes after the frozen module."""
        return self._written[name][1]

    def _decide(self, function: Function, scope: int) -> tuple[str, bool]:
        outer: Function | None = function
        while outer and outer not in self._marked:
            outer = outer.outer
        if obstacle(function) or outer or scope == ALL:
            return obstacle(function), False
        return self._choice.of(function) if scope == GAINFUL else ("it is not marked native", False)

    def _keeps_variables(self, function: Function) -> bool:
        """super() reads the first."""
        names = {at.constant for at in function.having("GET_GLOBAL")}
        changes_self = "super" in names and any(0 in at.writes
                                                for at in function.instructions.values())
        return self._is_watched or changes_self or not SEE_OWN.isdisjoint(names)

    def _translate(self, subject: Subject) -> tuple[Unit, str]:
        unit, lines = Unit(subject.module.name, self._guesser), []
        verdicts = {each: Verdict(each, subject.file_name) for each in subject.functions}
        for function, verdict in verdicts.items():
            verdict.why, only_loops = self._decide(function, subject.scope)
            if not verdict.why:
                unit.plans[function] = Plan(unit, function, only_loops,
                                            self._keeps_variables(function))
        source_lines = files.source_lines(subject.text)
        for function, plan in unit.plans.items():
            writer = Writer(plan, RULES)
            writer.run()
            lines += source.function_text(writer, subject.file_name, source_lines)
            verdicts[function].symbol = plan.name
            blame(verdicts[function], writer)
        if unit.site_count > MOST_SITES:
            raise subject.module.place.error(f"'{unit.name}' is too large to accelerate; split it")
        self.verdicts += [verdict for each, verdict in verdicts.items()
                          if verdict.symbol or not each.flags & (CLASS | MODULE)]
        return unit, "\n".join([*source.preamble(unit), *lines, ""]) * bool(lines)


def blame(verdict: Verdict, writer: Writer) -> None:
    """The line that most often goes the interpreter's own way."""
    weights: dict[int, int] = {}
    reasons: dict[int, str] = {}
    for position, reason in sorted(writer.slow.items(),
                                   key=lambda each: -writer.function.depth_of(each[0])):
        line = writer.function.instructions[position].line
        weights[line] = weights.get(line, 0) + TURNS ** writer.function.depth_of(position)
        reasons.setdefault(line, reason)
    if weights:
        verdict.slow_line = max(sorted(weights), key=weights.__getitem__)
        verdict.why = reasons[verdict.slow_line]
