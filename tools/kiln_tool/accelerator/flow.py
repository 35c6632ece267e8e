"""Writing loops, and the ways out of a function."""

from __future__ import annotations

from kiln_tool.accelerator import calls
from kiln_tool.accelerator.arithmetic import a_word, describe
from kiln_tool.accelerator.atoms import SEQUENCES, evidence, sole
from kiln_tool.accelerator.functions import Instruction
from kiln_tool.accelerator.items import ITEMS, take
from kiln_tool.accelerator.ranges import BRIEF, head_of
from kiln_tool.accelerator.writer import INTS, Writer


def a_small(out: Writer, operand: int) -> str:
    number = a_word(out, operand)
    if out.known(operand) != "small":
        out.guard(f"kn_fits_small({number})")
    return number


def start_range(out: Writer, at: Instruction) -> None:
    """Its state is the next number, how many are left, and the step."""
    operands = range(at.a + 1, at.a + 1 + at.b)
    if sole(out.guess(at.a)) != ("outside", "range") \
            or not {*map(out.kind, operands)} <= {*INTS, "unknown", "real"}:
        return
    calls.recognize(out, at.a, "range")
    given = [a_small(out, each) for each in operands]
    start, stop, step = (["0"] * (at.b == 1) + given + ["1"])[:3]
    out.guard(f"({out.scratch('n')} = kn_range_length({start}, {stop}, {step})) >= 0")
    head = head_of(out.function, at)
    if head in out.plan.brief:
        out.guard(f"n <= {BRIEF}")
        out.brief.add(head)
    for register, number in (at.a, start), (at.a + 2, step), (at.a + 1, "n"):
        out.set_number(register, "small", number)
        out.emit(f"R[{register}] = KN_SMALL(0);" * (register > at.a))
    out.jump(head)


def start_loop(out: Writer, at: Instruction) -> None:
    if out.kind(at.a) in SEQUENCES:
        out.expect(at.a, out.kind(at.a))
        out.set_number(at.a + 1, "small", "0")
        out.emit(f"R[{at.a + 1}] = KN_SMALL(0);")
    else:
        out.box(at.a)
        out.emit(out.slowly(f"kn_start_loop(vm, &R[{at.a}])"))
        out.set_value(at.a)
        out.set_value(at.a + 1)
        out.set_value(at.a + 2)
    out.jump(at.target)


def next_item(out: Writer, at: Instruction) -> None:
    kind = out.kind(at.a)
    if kind == "small":
        next_of_range(out, at)
    elif kind in SEQUENCES:
        next_of_sequence(out, at, kind)
    else:
        if evidence(out.guess(at.a)) != {"generator"}:
            out.note(f"a loop over {describe(out, at.a).replace('items', 'an iterator')}")
        out.box_all(range(at.a, at.a + 3))
        out.emit(out.slowly(f"value = kn_next_at(vm, tally, &R[{at.a}])"))
        out.forget(at.a, at.a + 1)
        out.jump_if("value", at.target, lambda: out.set_value(at.b, "value"))


def next_of_range(out: Writer, at: Instruction) -> None:
    """After the last turn the next number may not be small, but then it is never used."""
    number, left, step = [out.expect(each, "small") for each in range(at.a, at.a + 3)]

    def advance() -> None:
        out.emit(f"{out.scratch('n')} = {number};")
        out.set_number(at.a, "small", f"n + {step}")
        out.set_number(at.a + 1, "small", f"{left} - 1")
        out.set_number(at.b, "small", "n")

    out.jump_if(f"KN_LIKELY({left})", at.target, advance)


def next_of_sequence(out: Writer, at: Instruction, kind: str) -> None:
    sequence, index = out.expect(at.a, kind), out.expect(at.a + 1, "small")

    def advance() -> None:
        take(out, at.b, f"{ITEMS[kind].format(sequence)}[{index}]")
        out.set_number(at.a + 1, "small", f"{index} + 1")

    out.jump_if(f"KN_LIKELY((size_t){index} < {calls.LENGTHS[kind].format(sequence)})", at.target,
                advance)


def give_back(out: Writer, at: Instruction) -> None:
    """An `__init__` that returns something raises from there."""
    value = out.box(at.a)
    if out.function.handlers or out.function.name == "__init__":
        out.emit(f"frame->pc = code + {out.end()};")
    out.finish(f"return {value};")


def suspend(out: Writer, at: Instruction) -> None:
    """What drains a generator into a list or a sum may take the item with no need of that."""
    if out.function.depth_of(at.position):
        is_taken = f"quick_absorb(vm, frame->result, {out.box(at.b)})"
        out.jump_if(f"(frame->kind & FRAME_DRAINED) && {is_taken}", at.end,
                    lambda: out.set_value(at.a, "KILN_NONE", "constant"))
    out.suspend(at.position)
    out.finish(f"kn_suspend(vm, kn_as_generator(frame->subject), code + {out.end()}, {at.a}); "
               f"return R[{at.b}];")


def throw(out: Writer, at: Instruction) -> None:
    raised, cause = out.box(at.a), out.box(at.b) if at.c > 1 else "NULL"
    out.finish(f"frame->pc = code + {out.end()}; kn_prepare_raise(vm, {raised}, {cause}); "
               "kn_throw(vm);")


def dismiss(out: Writer, at: Instruction) -> None:
    out.emit("if (KN_UNLIKELY(vm->terminator))")
    out.emit(out.slowly(f"vm->terminator->dismiss(vm, R[{at.a}], {at.b})"))


def jump(out: Writer, at: Instruction) -> None:
    out.jump(at.target)


RULES = {"FOR_RANGE": start_range, "FOR_START": start_loop, "FOR_NEXT": next_item, "JUMP": jump,
         "LOOP": jump, "RETURN": give_back, "YIELD": suspend, "RAISE": throw, "DISMISS": dismiss}
