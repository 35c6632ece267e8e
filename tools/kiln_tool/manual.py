"""`kiln -m kiln_tool.manual DIR` writes the manual page and the shells' completions below DIR."""

from __future__ import annotations

import os
import sys

from kiln_tool import files
from kiln_tool.commands import COMMANDS, PYTHON_OPTIONS, USAGE, VARIABLES

Options = list[tuple[str, str, str]]

BOARDS = "$(kiln boards 2>/dev/null | sed '1d; s/ .*//')"


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def roff_list(options: Options) -> list[str]:
    return [line for spellings, value, text in options
            for line in (".TP", f"\\fB{roff(spellings)}\\fR \\fI{roff(value)}\\fR", roff(text))]


def manual_page() -> str:
    lines = ['.TH KILN 1 "" Kiln', ".SH NAME",
             "kiln \\- run Python, and build modules in C and Python into executables and firmware",
             ".SH SYNOPSIS", ".nf", *map(roff, USAGE), ".fi", ".SH DESCRIPTION",
             "A product is a folder with a manifest.py, a main.py and modules.",
             "DIR is a product, and by default the current folder.",
             "Without a subcommand, kiln runs a script or standard input, or gives a prompt.",
             ".SH OPTIONS", *roff_list(PYTHON_OPTIONS), ".SH SUBCOMMANDS"]
    for name, command in COMMANDS.items():
        lines += [f'.SS "kiln {name} [OPTION...] {roff(command.operands)}"',
                  *map(roff, command.summary.splitlines()), *roff_list(command.options[:-1]), ".PP",
                  roff(f"Example: kiln {name} {command.example}".rstrip())]
    lines += [".SH ENVIRONMENT", *roff_list(VARIABLES), ".SH EXIT STATUS",
              "0 on success, 1 after a failed build or test, and 2 for a mistake in the command.",
              "A script or a product that runs gives its own.",
              ".SH SEE ALSO", "The manual, in share/doc/kiln beside the folder of the command."]
    return "\n".join(lines) + "\n"


def spellings_of(options: Options) -> list[str]:
    return sorted({each for spellings, _, _ in options for each in spellings.split(", ")})


def bash_completion() -> str:
    choices = "".join(f'        {name}) words="{" ".join(spellings_of(command.options))}" ;;\n'
                      for name, command in COMMANDS.items())
    return f"""\
# Completion of kiln, for bash. Where it offers nothing, bash offers the names of files.
_kiln() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words="{" ".join([*COMMANDS, *spellings_of(PYTHON_OPTIONS)])}"
    elif [[ ${{COMP_WORDS[COMP_CWORD - 1]}} == --board ]]; then
        words={BOARDS}
    elif [[ $word == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{choices}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _kiln kiln
"""


def zsh_completion() -> str:
    choices = "".join(f"    {name}) compadd -- {' '.join(spellings_of(command.options))} ;;\n"
                      for name, command in COMMANDS.items())
    return f"""\
#compdef kiln
if ((CURRENT == 2)); then
    compadd -- {" ".join([*COMMANDS, *spellings_of(PYTHON_OPTIONS)])} || _files
elif [[ $words[CURRENT-1] == --board ]]; then
    compadd -- {BOARDS} || _files -/
elif [[ $words[CURRENT] == -* ]]; then
    case $words[2] in
{choices}    esac
else
    _files
fi
"""


if __name__ == "__main__":
    for path, text in {"man/man1/kiln.1": manual_page(),
                       "bash-completion/completions/kiln": bash_completion(),
                       "zsh/site-functions/_kiln": zsh_completion()}.items():
        files.write(os.path.abspath(os.path.join(sys.argv[1], path)), text.encode())
