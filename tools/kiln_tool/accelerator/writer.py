"""Writing one function's C: where its values are, and how control gets from block to block.

src/accelerator/accelerator.h has the rules that the result keeps. The instructions themselves are
written by arithmetic.py, objects.py, calls.py and flow.py, which call on this.

A block is written from a State, which says what is known of each register as it starts, and that is
joined from the states of the edges that lead to it. So all the blocks are written over and over,
until the states at the heads of the loops hold still; and then once more, to keep.
"""

from __future__ import annotations

from kiln_tool.accelerator.atoms import SEQUENCES, evidence, kind_of_int, kinds_of, one
from kiln_tool.accelerator.functions import Instruction
from kiln_tool.accelerator.plans import Plan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from kiln_tool.accelerator.atoms import Guess

    # Its kind; whether the register has the value too; and a mark that copies of a number share.
    Slot = tuple[str, bool, int]

# Each holds all that those before it do. The first fits a value's word, and the next a word.
INTS = ["small", "int", "wide"]
NUMBERS = [*INTS, "float"]
TYPED = [*SEQUENCES, "str", "dict"]
UNBOXED = [*NUMBERS, "complex"]
# The test of a value for each, and its number.
UNBOXING = {"small": ("kn_is_small({})", "KN_UNTAG({})"),
            "int": ("kn_is_small({})", "KN_UNTAG({})"),
            "wide": ("kn_is_wide({})", "kn_wide_value({})"),
            "float": ("kn_is_plain_float({})", "kn_float_value({})"),
            "complex": ("kn_is({}, &kiln_complex_type)", "((const Complex *){})->parts")}
C_TYPES = {"i": "intptr_t", "w": "int64_t", "f": "double", "c": "Parts"}
SCRATCH = {"n": "intptr_t", "wide": "int64_t", "real": "double", "at": "size_t", "truth": "bool",
           "items": "const KilnValue *", "slots": "KilnValue *", "bounds": "Slice",
           "parts": "Parts"}
MOST_CREDIT = 16


def kind_by(guess: Guess) -> str:
    """One of UNBOXED or TYPED, or else "real" for ints and floats, "unknown" or "object"."""
    kinds = evidence(guess)
    if not kinds:
        return "unknown"
    if kinds <= {"int", "wide", "float"}:
        return ("real" if len(kinds) > 1 and "float" in kinds else "float" if "float" in kinds
                else "wide" if "wide" in kinds else "small")
    return kinds.pop() if len(kinds) == 1 and kinds <= {*TYPED, "complex"} else "object"


def literal(number: int | float) -> str:
    if isinstance(number, float):
        return {"inf": "HUGE_VAL", "-inf": "(-HUGE_VAL)"}.get(repr(number), f"({number!r})")
    return str(number) if 0 <= number < 1 << 30 else f"INT64_C({number})"


class State:
    def __init__(self, holding: int) -> None:
        self.slots: dict[int, Slot] = {}  # Any other register has its value, which may be anything.
        self.holding = holding  # a bit for each variable whose register may keep an object alive
        self.layouts: set[tuple[int, int]] = set()  # each a register, and the site that knows it
        self.stale: set[int] = set()  # unboxed numbers whose registers may yet have their objects

    def copy(self) -> State:
        other = State(self.holding)
        other.stale = set(self.stale)
        other.slots, other.layouts = dict(self.slots), set(self.layouts)
        return other


class Writer:
    """`rules` write the instructions, by their names."""

    def __init__(self, plan: Plan,
                 rules: Mapping[str, Callable[[Writer, Instruction], None]]) -> None:
        self.plan, self.function, self._rules = plan, plan.function, rules
        function = self.function
        self._variables = (1 << function.variables) - 1
        self._live, self._pinned = function.liveness(self._variables * plan.keeps_variables)
        self._rank = {position: rank for rank, position in enumerate(function.order)}
        self._labels = {0, *plan.entries, *function.loops} | {
            each for at in function.instructions.values() for each in at.successors()
            if each != at.end or each == at.target or at.name == "YIELD"}
        self._edges: dict[int, dict[int, State]] = {}  # by their target, and then their source
        self._starts: dict[int, State] = {}
        self._settled: set[tuple[int, int, str]] = set()  # what a head's register may not be again
        self.at = function.instructions[0]
        self.state = State(0)
        self.subscript = ""  # the C of a slice that was made for the next instruction alone
        self.goes_on = True  # to the next instruction
        self.layouts: dict[Instruction, tuple[list[int], set[int], bool] | None] = {}  # a memo
        self._in_runtime: set[int] = set()  # the positions that may spend any time there
        self._is_final = False
        self._begin()

    def _begin(self) -> None:
        self.blocks: dict[int, list[tuple[int, str]]] = {}  # lines of C, and of the source
        self.stubs: dict[str, str] = {}  # the C of what seldom runs, by its label
        self.entering: dict[int, str] = {}  # likewise, by the position that each entry leads to
        self.c_variables: dict[str, str] = {}
        self.slow: dict[int, str] = {}  # by position: why it takes the interpreter's own way
        self.calls = False
        self.brief: set[int] = set()  # the heads of loops that are sure to make few turns
        self._spills: dict[str, str] = {}
        self._text: list[str] = []

    def run(self) -> None:
        for position in [each for each in {0, *self.plan.entries} if self.plan.joins(each)]:
            holding = self._variables if position else (1 << self.function.parameters) - 1
            self._edges[position] = {-1: State(holding)}
        while self._write_blocks():
            pass
        self._is_final = True
        self._write_blocks()
        heads = [int(label[7:].partition("_")[0]) for label in self.stubs if label[:7] == "attend_"]
        for position in sorted({0, *self.plan.entries, *heads} & {*self._starts}):
            self.at, self.state = self.function.instructions[position], State(self._variables)
            self._conform(position)
            self._expect_steps(position)
            self.entering[position] = self._take() + f"goto at_{position};"

    def _expect_steps(self, position: int) -> None:
        """So the C compiler sees that a step is the same constant on every way into its loop."""
        for head, (register, step) in self.plan.steps.items():
            if position in self.function.loops[head] and self.known(register) == "small":
                self.guard(f"{self.variable(register, 'small')} == {step}", self._miss(position))

    def _write_blocks(self) -> bool:
        """Returns whether the state of any has changed."""
        self._begin()
        has_changed = False
        for label in [each for each in self.function.order if each in self._labels]:
            if label in self._edges:
                old, new = self._starts.get(label), self._joined(label)
                has_changed |= not old or vars(old) != vars(new)
                self._starts[label] = new
                self._write_block(label)
        return has_changed

    def _write_block(self, position: int) -> None:
        self.state, lines = self._starts[position].copy(), self.blocks.setdefault(position, [])
        self.goes_on = True
        while self.goes_on:
            at = self.at = self.function.instructions[position]
            self._forget_dead(position)
            if self.plan.is_translated(at):
                self._rules[at.name](self, at)
            else:
                self.leave()
            position = at.end
            if self.goes_on and position in self._labels:
                self.jump(position)
            elif self.goes_on:
                self._pin(position)
            lines.append((at.line, self._take().rstrip()))

    # ---- Text ----

    def emit(self, text: str) -> None:
        self._text += [text.strip(), " "] * bool(text)

    def _take(self) -> str:
        text, self._text = "".join(self._text), []
        return text

    def scratch(self, name: str) -> str:
        self.c_variables[name] = SCRATCH[name]
        return name

    def end(self, at: Instruction | None = None) -> int:
        """Of an instruction, once the entries have been put in."""
        at = at or self.at
        return self.plan.moved(at.position) + at.end - at.position

    def site(self, purpose: object = None, count: int = 1) -> str:
        """By default it is the instruction's own."""
        return f"S[{self.plan.site(purpose or (self.function, self.at.position), count)}]"

    def slowly(self, statement: str, runs_python: bool = True) -> str:
        if runs_python:
            self.state.layouts.clear()
        self.calls |= "tally" in statement
        self._in_runtime.add(self.at.position)
        return f"SLOW({self.end()}, {statement});"

    def would(self, write: Callable[[], bool]) -> bool:
        """What it returns, with all that it writes undone."""
        kept = self.state.copy(), list(self._text), self._is_final
        self._is_final = False
        result = write()
        self.state, self._text, self._is_final = kept
        return result

    def take_subscript(self) -> str:
        subscript, self.subscript = self.subscript, ""
        return subscript

    def note(self, reason: str) -> None:
        self.slow[self.at.position] = reason

    # ---- Reading operands ----

    def guess(self, operand: int) -> Guess:
        if operand >= 0:
            return self.function.guesses[self.at.position][operand]
        constant = self.function.constants[~operand]
        name = kind_of_int(constant) if type(constant) is int else type(constant).__name__
        return one("object" if constant != constant else "none" if constant is None else name)

    def constant(self, operand: int) -> object:
        return self.function.constants[~operand] if operand < 0 else None

    def known(self, operand: int) -> str:
        """The kind that it is sure to be, or nothing."""
        if operand >= 0:
            return self.state.slots.get(operand, ("",))[0]
        kind = kind_by(self.guess(operand))
        return kind if kind in NUMBERS + TYPED else "constant"

    def kind(self, operand: int) -> str:
        """That, or else what kind_by() makes of the guess."""
        known = self.known(operand)
        if known == "constant" and operand < 0:
            return "object"
        kind = known if known not in ("", "constant") else kind_by(self.guess(operand))
        return "object" if kind == "complex" and not self.plan.unit.has_complex else kind

    def variable(self, register: int, kind: str) -> str:
        letter = "i" if kind == "small" else kind[0]
        name = self.function.names[register] if register < self.function.variables else ""
        name = f"{letter}{register}" + f"_{name}" * (name.isascii() and name.isidentifier())
        self.c_variables[name] = C_TYPES[letter]
        return name

    def expect(self, operand: int, kind: str, miss: str = "") -> str:
        """Sees to it that an operand is of this kind, where any int does for another. Returns its C
        variable if it is a number, and else its value."""
        value, known = f"R[{operand}]" if operand >= 0 else f"K[{~operand}]", self.known(operand)
        if known in INTS and kind in INTS or known == kind:
            constant = self.constant(operand)
            if isinstance(constant, (int, float)):
                return literal(constant)
            return value if kind in TYPED else self.variable(operand, known)
        self.box(operand)
        test, number = UNBOXING.get(kind, (f"kn_is({{}}, &kiln_{kind}_type)", ""))
        # On an edge, the register may be one that is unbound.
        is_bound = f"{value} && " * (bool(miss) and kind not in INTS[:2])
        self.guard(is_bound + test.format(value), miss)
        self.state.slots[operand] = kind, True, 0
        if not number:
            return value
        self.state.holding &= ~(1 << operand)
        self.emit(f"{self.variable(operand, kind)} = {number.format(value)};")
        return self.variable(operand, kind)

    def box(self, operand: int) -> str:
        """Returns its value, having seen to it that the register has that."""
        if operand < 0:
            return f"K[{~operand}]"
        self.emit(self._boxing([operand], self.state, f"code + {self.end()}", True))
        return f"R[{operand}]"

    def may_have_object(self, register: int) -> bool:
        return self.state.slots[register][1] or register in self.state.stale

    def box_all(self, registers: range | list[int]) -> None:
        for each in registers:
            self.box(each)

    def _boxing(self, registers: list[int], state: State, pc: str, is_hot: bool) -> str:
        """Copies of a number get one object."""
        parts = []
        for register in registers:
            kind, is_boxed, mark = state.slots.get(register, ("", True, 0))
            if not is_boxed:
                number = self.variable(register, kind)
                word = "float" if kind == "float" else "int"
                maker = ("BOX_COMPLEX" if kind == "complex" else f"kn_box_{word}" if is_hot
                         else f"kn_{word}_at")
                value = f"KN_SMALL({number})" if kind == "small" else f"{maker}(vm, {number}, {pc})"
                if register in state.stale:
                    value = f"kn_as_before(R[{register}], {value})"
                copies = [each for each, slot in state.slots.items()
                          if each == register or mark and slot[2] == mark]
                parts.append("".join([f"R[{each}] = " for each in sorted(copies)]) + value + ";")
                for each in copies:
                    state.slots[each] = state.slots[each][0], True, 0
                    state.holding &= ~(1 << each)
        return " ".join(parts)

    # ---- Writing results ----

    def forget(self, *registers: int) -> None:
        for register in registers:
            self.state.slots.pop(register, None)
            self.state.stale.discard(register)
            self.state.layouts = {each for each in self.state.layouts if each[0] != register}

    def set_value(self, register: int, value: str = "", kind: str = "") -> None:
        """Without a `value`, the register has been written already."""
        if value:
            self.emit(f"R[{register}] = {value};")
        self.forget(register)
        self.state.holding |= 1 << register & self._variables
        if kind:
            self.state.slots[register] = kind, True, 0

    def set_number(self, register: int, kind: str, number: str) -> None:
        self.emit(f"{self.variable(register, kind)} = {number};")
        self.forget(register)
        self.state.slots[register] = kind, False, 0
        if (self.state.holding & ~self._pinned[self.at.position]) >> register & 1:
            self.emit(f"R[{register}] = KN_SMALL(0);")
            self.state.holding &= ~(1 << register)

    def outlives(self, register: int, at: Instruction) -> bool:
        """Whether what the register holds before that instruction may be read after it."""
        return register not in at.writes and bool(self._live.get(at.end, 0) >> register & 1)

    def follower(self) -> Instruction | None:
        """The next instruction, if this is the only way to it."""
        return None if self.at.end in self._labels else self.function.instructions.get(self.at.end)

    def leader(self) -> Instruction | None:
        """Likewise the one before."""
        before = self.function.instructions.get(self.at.position - 1)
        return None if self.at.position in self._labels else before

    def _forget_dead(self, position: int) -> None:
        self.forget(*[each for each in self.state.slots if not self._live[position] >> each & 1])

    def _among(self, registers: int) -> list[int]:
        return sorted([each for each in self.state.slots if registers >> each & 1])

    def _pin(self, position: int) -> None:
        self.box_all(self._among(self._pinned[position]))

    # ---- Leaving ----

    def guard(self, condition: str, miss: str = "") -> None:
        self.emit(f"GUARD({condition}, {miss or self._miss(self.at.position)});")

    def _miss(self, position: int) -> str:
        """Misses that have the same numbers to write back share the C that does that."""
        if not self._is_final:
            return "miss"
        spill = self._boxing(self._among(self._live[position]), self.state.copy(), "frame->pc",
                             False)
        number = self._spills.setdefault(spill, str(len(self._spills)))
        self.stubs["spill_" + number] = f"{spill} return kn_miss(frame, tally);".lstrip()
        label = f"miss_{position}_{number}"
        self.stubs[label] = (f"frame->pc = code + {self.plan.moved(position) + 1}; "
                             f"goto spill_{number};")
        return label

    def credit(self, amount: int) -> None:
        self.emit(f"tally->credit += {max(min(amount, MOST_CREDIT), 1)};")

    def suspend(self, position: int) -> None:
        """Has the registers ready for whatever goes on from there."""
        self.box_all(self._among(self._live[position]))

    def finish(self, statement: str) -> None:
        self.credit(self.plan.gain)
        self.emit(statement)
        self.goes_on = False

    def leave(self) -> None:
        self.suspend(self.at.position)
        self.finish(f"LEAVE({self.plan.moved(self.at.position)});")

    # ---- Edges ----

    def jump_if(self, condition: str, target: int, first: Callable[[], None] | None = None) -> None:
        """`first` writes what is done only if it does."""
        state = self.state.copy()
        self.emit(f"if ({condition}) {{")
        if first:
            first()
        self.jump(target, 1)
        self.emit("}")
        self.state, self.goes_on = state, True

    def jump(self, target: int, way: int = 0) -> None:
        at, self.goes_on = self.at, False
        self._pin(target)
        self._edges.setdefault(target, {})[2 * at.position + way] = self.state.copy()
        if not self._is_final:
            return
        self._conform(target)
        if target in self.function.loops and self._rank[target] <= self._rank[at.position]:
            loop = self.function.loops[target]
            if self.function.depth_of(target) == 1 or len(loop) > 10:
                self.credit(len(loop))
            if target not in self.brief or not loop.isdisjoint(self._in_runtime):
                self.emit(f"if (kn_is_alerted(vm)) goto {self._attend(target)};")
        self.emit(f"goto at_{target};")

    def _attend(self, head: int) -> str:
        """An interrupt is raised from the loop's foot, as it is in the interpreter."""
        end = self.end(self.at if head <= self.at.position else self.function.instructions[head])
        self.state = self._starts[head].copy()
        spill = self._boxing(self._among(self._live[head]), self.state, "frame->pc", False)
        self.stubs[f"attend_{head}_{end}"] = (
            f"frame->pc = code + {end}; {spill} if (kn_attend_in_loop(vm)) goto enter_{head}; "
            f"LEAVE({self.plan.moved(head)});")
        return f"attend_{head}_{end}"

    def _conform(self, target: int) -> None:
        """Brings the state to that with which a block starts."""
        wanted = self._starts[target].slots
        live, slots = self._among(self._live[target]), self.state.slots
        self.box_all([each for each in live if wanted.get(each, ("", True))[1]])
        # Copies that will not be known for such must get their one object now.
        self.box_all([each for each in live for other in live if each < other
                      and slots[each][2] == slots[other][2] != 0
                      and not wanted[each][2] == wanted[other][2] != 0])
        for register, (kind, _, _) in sorted(wanted.items()):
            known = self.known(register)
            if known in INTS[:2] and kind == "wide":
                self.emit(f"{self.variable(register, kind)} = {self.variable(register, known)};")
            elif known in ("", "constant"):
                self.expect(register, kind, self._miss(target))

    def _joined(self, label: int) -> State:
        edges, is_head = self._edges[label], label in self.function.loops
        joined = State(0)
        states = list(edges.values())
        if is_head and label in self._starts:
            states.append(self._starts[label])
        for state in states:
            joined.holding |= state.holding
        if not (is_head or label in self.plan.entries):
            joined.layouts = set.intersection(*[state.layouts for state in states])
        returning = [state for source, state in edges.items()
                     if is_head and source >= 0 and self._rank[source // 2] >= self._rank[label]]
        for register in {each for state in states for each in state.slots}:
            if self._live[label] >> register & 1:
                slots = [state.slots.get(register, ("", True, 0)) for state in states]
                if kind := self._joined_kind(label, register, slots):
                    is_boxed = self._is_boxed(label, register, returning or [*edges.values()])
                    is_copy = not (is_boxed or is_head) and len({slot[2] for slot in slots}) == 1
                    joined.slots[register] = kind, is_boxed, slots[0][2] * is_copy
                    if not is_boxed and kind not in INTS[:2]:
                        joined.stale.add(register)
        return joined

    def _is_boxed(self, label: int, register: int, states: list[State]) -> bool:
        """A number that a loop boxes and does not change is boxed once, before it."""
        is_boxed = all(state.slots.get(register, ("", True))[1] for state in states)
        was_boxed = label in self._starts \
            and self._starts[label].slots.get(register, ("", False))[1]
        if was_boxed and not is_boxed and label in self.function.loops:
            self._settled.add((label, register, "boxed"))
        return (is_boxed and (label, register, "boxed") not in self._settled
                or bool(self._pinned[label] >> register & 1))

    def _joined_kind(self, label: int, register: int, slots: list[Slot]) -> str:
        """An edge that knows less than the others can find out, if the guess agrees with them."""
        kinds = {slot[0] for slot in slots if slot[0] not in ("", "constant")}
        is_head = label in self.function.loops
        if any(slot[0] in ("", "constant") for slot in slots):
            guess = self.function.guesses[label][register]
            doubts = kinds_of(guess) & {"none", "unbound", "other" * (not is_head)}
            if doubts or not kinds or not is_head and all(slot[1] for slot in slots):
                return ""
            kinds.add(kind_by(guess))
        if (label, register, "typed") in self._settled:
            return ""
        if kinds <= {*INTS} or len(kinds) == 1:
            return max(kinds, key=(UNBOXED + TYPED).index)
        if is_head:
            self._settled.add((label, register, "typed"))
        return ""
