"""What is settled about a module's translations before any is written."""

from __future__ import annotations

from bisect import bisect_right

from kiln_tool.accelerator.functions import COROUTINE, GENERATOR, Function, Instruction
from kiln_tool.accelerator.guessing import Guesser
from kiln_tool.accelerator.ranges import Ranges

# These are always left to the interpreter.
UNTRANSLATED = ("SEND", "YIELD_FROM", "RERAISE", "GET_NAME", "SET_NAME", "FIND_NAME")
# An entry costs the interpreter something each time it is passed, so there must be this many
# instructions to run after it, or to run between one pass and the next.
WORTH_ENTERING, WORTH_REENTERING = 5, 12


def c_word(name: str) -> str:
    return "".join([each if each.isascii() and each.isalnum() else "_"
                    for each in name.replace("<locals>.", "")]).strip("_")


class Unit:
    """A module's plans, and its sites."""

    def __init__(self, name: str, guesser: Guesser) -> None:
        self.name = name
        self.headers: set[str] = set()  # that its C needs, besides the accelerator's
        self.guesser = guesser
        self.has_complex = "_complex" in guesser.library
        self.plans: dict[Function, Plan] = {}
        self.site_count = 0
        self.tables: dict[str, str] = {}  # the name of each constant struct, by its type and text
        self._sites: dict[object, int] = {}

    def site(self, purpose: object, count: int) -> int:
        if purpose not in self._sites:
            self._sites[purpose] = self.site_count
            self.site_count += count
        return self._sites[purpose]

    def table(self, kind: str, text: str) -> str:
        return self.tables.setdefault(f"{kind} {text}",
                                      f"{kind.lower()}_{c_word(self.name)}_{len(self.tables)}")


class Plan:
    """With `only_loops`, the rest of the function runs too seldom to be worth its flash."""

    def __init__(self, unit: Unit, function: Function, only_loops: bool,
                 keeps_variables: bool) -> None:
        self.unit, self.function, self.keeps_variables = unit, function, keeps_variables
        self.site = unit.site
        self.tally = unit.site(function, 1)
        self.name = f"py_{c_word(unit.name)}_{c_word(function.title)}_{function.number}"
        self._only = set().union(*function.loops.values()) if only_loops else None
        self.is_direct = not (only_loops or function.handlers or function.flags & COROUTINE
                              or function.having("SEND"))
        self.gain = len(function.order)
        self._resumptions = self._choose_resumptions()
        ranges = Ranges(function)
        self.steps = ranges.steps
        # These have no entry, so the translation has started them itself if it is in one.
        self.brief = {head for head in ranges.brief
                      if self._resumptions.isdisjoint(function.loops[head])}
        heads = [head for head, loop in function.loops.items()
                 if len(loop) >= WORTH_REENTERING and head not in self.brief
                 or only_loops and function.depth_of(head) == 1]
        self._positions = sorted({*self._resumptions, *heads})
        self.entries = {position: number for number, position in enumerate(self._positions, 1)}

    def is_translated(self, at: Instruction) -> bool:
        return (at.name not in UNTRANSLATED and (at.name, at.c) != ("RAISE", 0)
                and (self._only is None or at.position in self._only))

    def joins(self, position: int) -> bool:
        """Whether control usually comes in there, and not only after a miss."""
        if position in self._resumptions or position == 0 and self._only is None:
            return True
        return (self._only is not None and position in self.function.loops
                and self.function.depth_of(position) == 1)

    def moved(self, position: int) -> int:
        """Where an instruction is, once the entries have been put in."""
        return position + bisect_right(self._positions, position)

    def _choose_resumptions(self) -> set[int]:
        """Where the interpreter has control in the usual course of things."""
        function = self.function
        places = {0, *[at.end for at in function.having("YIELD", "SEND")],
                  *[handler[2] for handler in function.handlers]} & {*function.order}
        if self.is_direct and function.flags & GENERATOR:
            return places
        return {each for each in places if self._work_from(each) >= WORTH_ENTERING}

    def _work_from(self, start: int) -> int:
        reached = [start]
        for position in reached:
            if position in self.function.loops or len(reached) > WORTH_REENTERING:
                return WORTH_REENTERING * self.is_translated(self.function.instructions[start])
            at = self.function.instructions[position]
            if self.is_translated(at) and at.name != "YIELD":
                reached += [each for each in at.successors() if each not in reached]
        return len(reached)
