"""Turns a board's pins.csv and its chip's table into the C behind `Pin.board` and `Pin.cpu`.

A board's rows are `board_name,cpu_name`, and any further cells are remarks. A chip's are
`cpu_name,number`, and then `mux:NAME` for each alternate function.
ports/drivers/pin_driver.h declares what is written.
"""

from __future__ import annotations

from kiln_tool.errors import BuildError, Place

MAX_NUMBER = 0xFFFF
MAX_MUX = 127
NAME_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"


class Row:
    """A line of a table, as cells without their padding or quotes."""

    def __init__(self, path: str, line: int, text: str) -> None:
        self.path = path
        self.line = line
        text = text.replace(";", ",")
        cells = text.split("," if "," in text else "\t")
        self.cells = [cell.strip().strip('"').strip() for cell in cells]
        while self.cells and not self.cells[-1]:
            self.cells.pop()

    def error(self, message: str) -> BuildError:
        return BuildError(message, self.path, self.line)

    def check_name(self, name: str) -> str:
        """A name goes into C identifiers and strings, so it holds nothing that needs quoting."""
        if not name or name.strip(NAME_CHARACTERS):
            raise self.error(f"{name!r} is not a name: use ASCII letters, digits and '_'")
        return name

    def check_number(self, text: str, what: str, limit: int) -> int:
        if not 0 < len(text) < 10 or text.strip("0123456789") or int(text) > limit:
            raise self.error(f"{text!r} is not a {what} number from 0 to {limit}")
        return int(text)


def read_functions(row: Row, cells: list[str]) -> list[tuple[int, str]]:
    functions = {}
    for cell in filter(None, cells):
        number, colon, name = cell.partition(":")
        if not colon:
            raise row.error(f"expected a function as 'mux:NAME', like '1:UART0_TX', not {cell!r}")
        mux = row.check_number(number.strip(), "mux", MAX_MUX)
        if mux in functions:
            raise row.error(f"the mux number {mux} is used twice")
        functions[mux] = row.check_name(name.strip())
    return sorted(functions.items())


class CpuPin:
    def __init__(self, row: Row) -> None:
        if len(row.cells) < 2:
            raise row.error("expected 'cpu_name,number,mux:NAME...'; a comment starts with '#'")
        name, number, *functions = row.cells
        self.name = row.check_name(name)
        self.number = row.check_number(number, "pin", MAX_NUMBER)
        self.functions = read_functions(row, functions)
        self.on_board = False
        self.hidden = False


class BoardName:
    def __init__(self, name: str, pin: CpuPin, hidden: bool, line: int) -> None:
        self.line = line
        self.name = name
        self.pin = pin
        self.hidden = hidden


def read_rows(path: str) -> list[Row]:
    try:
        with open(path, "rb") as file:
            lines = file.read().splitlines()
    except OSError as error:
        raise BuildError(f"cannot read the table of pins: {error.strerror}", path) from None
    rows = []
    for line, data in enumerate(lines, 1):
        try:
            text = data.split(b"#")[0].decode()
        except UnicodeDecodeError:
            raise BuildError("this is not UTF-8 text: save it as UTF-8", path, line) from None
        row = Row(path, line, text.lstrip("\ufeff"))
        if row.cells:
            rows.append(row)
    if not rows:
        raise BuildError("this table lists no pins", path)
    return rows


def claim(taken: dict[str, int], what: str, row: Row) -> None:
    if what in taken:
        raise row.error(f"{what} is used twice: it is also on line {taken[what]}")
    taken[what] = row.line


def read_chip(path: str) -> dict[str, CpuPin]:
    pins = {}
    taken: dict[str, int] = {}
    for row in read_rows(path):
        pin = CpuPin(row)
        claim(taken, f"the name {pin.name!r}", row)
        claim(taken, f"the number {pin.number}", row)
        pins[pin.name] = pin
    return pins


def split_hidden(cell: str) -> tuple[str, bool]:
    return (cell[1:], True) if cell.startswith("-") else (cell, False)


def unknown_pin_hint(name: str, chip: dict[str, CpuPin], is_first_row: bool) -> str:
    for known in chip:
        if known.lower() == name.lower():
            return f"did you mean {known!r}?"
    hint = f"the chip has {', '.join(list(chip)[:3])} and so on"
    return hint + ("; if this row is a header, start it with '#'" if is_first_row else "")


def add_name(names: dict[str, BoardName], new: BoardName, path: str) -> None:
    """A name that is repeated keeps its first pin."""
    first = names.setdefault(new.name, new)
    if first.pin is new.pin:
        first.hidden = first.hidden and new.hidden
    else:
        Place(path, new.line).warn(f"the name {new.name!r} stays with {first.pin.name}, "
                                   f"which has it on line {first.line}")


def read_board(path: str, chip: dict[str, CpuPin]) -> list[BoardName]:
    """Returns the board's names, and marks the chip's pins that the board has."""
    names: dict[str, BoardName] = {}
    for index, row in enumerate(read_rows(path)):
        if len(row.cells) < 2 or any(cell in chip for cell in row.cells[2:]
                                     if cell != row.cells[1]):
            found = ",".join(row.cells)
            raise row.error(
                f"expected 'board_name,cpu_name', not {found!r}; a comment starts with '#'"
            )
        name, hides_name = split_hidden(row.cells[0])
        cpu_name, hides_pin = split_hidden(row.cells[1])
        if cpu_name not in chip:
            hint = unknown_pin_hint(cpu_name, chip, index == 0)
            raise row.error(f"unknown CPU pin {cpu_name!r}: {hint}")
        pin = chip[cpu_name]
        pin.on_board = True
        pin.hidden = pin.hidden or hides_pin
        if name:
            add_name(names, BoardName(row.check_name(name), pin, hides_name, row.line), path)
    return list(names.values())


def define_pin(pin: CpuPin) -> list[str]:
    lines = []
    alternates = "NULL"
    if pin.functions:
        alternates = f"alternates_{pin.name}"
        lines.append(f"static const MachineAlternate {alternates}[] = {{")
        for mux, name in pin.functions:
            peripheral = name.split("_")[0]
            lines.append(
                f'    {{KILN_STATIC(machine_alternate_type), "{name}", "{peripheral}", {mux}}},'
            )
        lines.append("};")
    return lines + [
        f"const MachinePin machine_cpu_{pin.name} = {{",
        f'    KILN_STATIC(machine_pin_type), &machine_cpu_{pin.name}, "{pin.name}",',
        f"    {alternates}, {pin.number}, {len(pin.functions)}}};",
        "",
    ]


def define_namespace(variable: str, entries: list[tuple[str, CpuPin]]) -> list[str]:
    members = [f'    KILN_OBJECT("{name}", &machine_cpu_{pin.name}),' for name, pin in entries]
    return ["", f"const KilnMember {variable}[] = {{"] + members + ["    KILN_END};"]


def generate(board_csv_path: str, cpu_csv_path: str) -> str:
    """Returns the C for the pins that the board lists. A bad row raises BuildError."""
    chip = read_chip(cpu_csv_path)
    names = read_board(board_csv_path, chip)
    pins = [pin for pin in chip.values() if pin.on_board]
    on_board = [(each.name, each.pin) for each in names if not each.hidden]
    on_cpu = [(pin.name, pin) for pin in pins if not pin.hidden]
    visible = {pin.name for _, pin in on_board + on_cpu}

    lines = ["// Written by kiln from the board's pins.csv.", '#include "pin_driver.h"', ""]
    for pin in pins:
        lines += define_pin(pin)
    for each in names:
        target = f"&machine_cpu_{each.pin.name}"
        lines.append(f"const MachinePin *const machine_board_{each.name} = {target};")
    lines += define_namespace("machine_names_on_board", on_board)
    lines += define_namespace("machine_names_on_cpu", on_cpu)
    lines += ["", "const MachinePin *const machine_numbered_pins[] = {"]
    lines += [f"    &machine_cpu_{pin.name}," for pin in pins if pin.name in visible]
    return "\n".join(lines + ["    NULL};", ""])
