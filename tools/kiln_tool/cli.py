"""The subcommands of `kiln`. command/main.c runs this, with the subcommand in sys.argv[1]."""

from __future__ import annotations

import os
import sys

import _kiln_host

from kiln_tool import files, firmware
from kiln_tool.arguments import Arguments, Command, Reporting
from kiln_tool.build import Builder, check_output
from kiln_tool.cmake import Runtime, find_program
from kiln_tool.errors import BuildError, shown
from kiln_tool.freeze import freeze, sources_of
from kiln_tool.new import create
from kiln_tool.target import Target, board_names

BUILD_OPTIONS = [
    ("--board", "NAME", "one of `kiln boards`, or a board's folder (default: simulated)"),
    ("--target", "TRIPLE", "use the cross compiler TRIPLE-gcc, such as aarch64-linux-gnu"),
    ("--static", "", "link the C library too, so that the result needs nothing"),
    ("--debug", "", "stop at a C module's misuse of the API, and add symbols for a debugger"),
    ("--build-dir", "DIR", "where to keep what the next build reuses (default: DIR/build)"),
    ("--runtime", "DIR", "link with another build of Kiln, such as a 32-bit one"),
    ("-v, --verbose", "", "show each step"),
]


def builder_for(given: Arguments) -> Builder:
    folder = os.path.abspath(given.operands[0] if given.operands else ".")
    runtime = Runtime(given.get("--runtime"))
    target = Target(folder, runtime.home, given.get("--board"), given.get("--target"),
                    "--debug" in given)
    return Builder(folder, runtime, target, given.get("--build-dir"), "--verbose" in given)


def shell_word(text: str) -> str:
    if all(c.isalnum() or c in "_-./" for c in text):
        return text
    return "'" + text.replace("'", "'\\''") + "'"


def new_command(words: list[str]) -> None:
    command = Command("new", "DIR", "Makes a product that has one module in C and Python.\n"
                      "Example: kiln new hello", [])
    folder = command.parse(words, 1, 1).operands[0]
    create(folder)
    print(f"Made {folder}. Try it with: kiln run {shell_word(folder)}")


def build_command(words: list[str]) -> None:
    command = Command("build", "[DIR]", "Builds a product into one executable, or one firmware "
                      "image.\n"
                      "Example: kiln build hello -o hello.bin", [
                          ("-o, --output", "FILE", "the result (default: in DIR/build)"),
                          ("-q, --quiet", "", "print only warnings and errors"),
                      ] + BUILD_OPTIONS)
    given = command.parse(words, 0, 1)
    builder = builder_for(given)
    output = given.get("--output") or builder.default_output
    changed = builder.build(output, "--static" in given)
    if "--quiet" not in given:
        print(f"Built {shown(output)}" if changed else f"{shown(output)} is up to date")


def run_product_command(words: list[str]) -> None:
    command = Command("run", "[DIR] [-- ARGUMENT...]", "Builds a product and runs it. A board "
                      "runs in QEMU, which takes the arguments;\nCtrl-] and then x ends it.\n"
                      "Example: kiln run hello -- Ada Grace", BUILD_OPTIONS)
    split = words.index("--") if "--" in words else len(words)
    given = command.parse(words[:split], 0, 1)
    builder = builder_for(given)
    if builder.target.platform.has_os:
        builder.build(builder.default_output, "--static" in given)
        program = [builder.default_output]
    else:
        program = build_for_emulator(builder)
    sys.stdout.flush()
    _kiln_host.become(program + words[split + 1:])


def build_for_emulator(builder: Builder) -> list[str]:
    """Returns the command that runs the image."""
    emulator = builder.target.firmware.emulator
    if not emulator:
        raise BuildError(f"the board '{builder.target.board}' names no emulator; use `kiln build`")
    path = find_program(emulator[0])
    if path is None:
        raise BuildError(f"running this board needs `{emulator[0]}`, which is not on the PATH")
    product = builder.read_product(emulated=True)
    builder.link(product, False)
    image = builder.default_output.removesuffix(".elf") + ".emulated.elf"
    files.write(image, files.read(builder.executable))
    return [path] + firmware.emulator_command(product, image)[1:]


def boards_command(words: list[str]) -> None:
    command = Command("boards", "[DIR]", "Lists Kiln's boards, and those in DIR/boards.\n"
                      "Example: kiln boards", [])
    folder = os.path.abspath((command.parse(words, 0, 1).operands or ["."])[0])
    home = Runtime(None).home
    print(f"{'Board':16}{'Flash':>7}{'RAM':>8}")
    for name in board_names([folder, home]):
        target = Target(folder, home, name)
        flash, ram = (f"{memory[1] // 1024}K" if memory else ""
                      for memory in (target.firmware.flash, target.firmware.ram))
        print(f"{name:15} {flash:>7}{ram:>8}  {target.manifest.description}")


def freeze_command(words: list[str]) -> None:
    command = Command("freeze", "FILE.py...", "Writes Python files, or folders of them, as "
                      "constant C data for a host to link.\n"
                      "Example: kiln freeze logic.py -o logic.c", [
                          ("-o, --output", "FILE", "the C file (default: standard output)"),
                          ("--name", "NAME", "the module's name, in place of its file's"),
                          ("--root", "DIR", "name modules by their paths below this folder"),
                          ("--opt", "N", "1 drops asserts, 2 docstrings too, 3 annotations too"),
                      ])
    given = command.parse(words, 1, None)
    level = given.get("--opt") or "0"
    if level not in ("0", "1", "2", "3"):
        raise command.error(f"--opt must be 0, 1, 2 or 3, not '{level}'")
    sources = sources_of(given.operands, given.get("--root"))
    text = freeze(sources, given.get("--name"), int(level))
    output = given.get("--output")
    if output is None or output == "-":
        sys.stdout.write(text)
    else:
        check_output(output, [path for path, _ in sources])
        files.write(os.path.abspath(output), text.encode())


COMMANDS = {"new": new_command, "build": build_command, "run": run_product_command,
            "boards": boards_command, "freeze": freeze_command}

if __name__ == "__main__":
    with Reporting():
        COMMANDS[sys.argv[1]](sys.argv[2:])
