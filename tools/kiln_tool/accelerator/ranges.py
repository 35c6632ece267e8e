"""What the source says of loops over range(). Like any guess, it is guarded where it is used."""

from __future__ import annotations

from kiln_tool.accelerator.functions import Function, Instruction

BRIEF = 64  # turns, which need no safe point unless they call on the runtime


def head_of(function: Function, start: Instruction) -> int:
    """`start` is a FOR_RANGE, which a CALL and a FOR_START follow."""
    return function.instructions[function.instructions[start.end].end].target


def constant_operands(function: Function, start: Instruction) -> list[int]:
    """Those at the end."""
    found: list[int] = []
    for back in range(1, start.b + 1):
        at = function.instructions.get(start.position - back)
        if not (at and at.name == "MOVE" and at.a == start.a + start.b + 1 - back and at.b < 0
                and type(at.constant) is int):
            break
        found.insert(0, at.constant)
    return found


class Ranges:
    """Both are by the heads of the loops."""

    def __init__(self, function: Function) -> None:
        self.steps: dict[int, tuple[int, int]] = {}  # the register of a constant step, and that
        self.brief: set[int] = set()  # of few turns, and with no loop inside
        for start in function.having("FOR_RANGE"):
            head, constants = head_of(function, start), constant_operands(function, start)
            step = 1 if start.b < 3 else constants[-1] if constants else 0
            if head not in function.loops or not 0 < abs(step) < 1 << 30:
                continue
            self.steps[head] = start.a + 2, step
            if len(constants) == start.b and not range(*constants)[BRIEF:] \
                    and function.loops[head].isdisjoint(function.loops.keys() - {head}):
                self.brief.add(head)
