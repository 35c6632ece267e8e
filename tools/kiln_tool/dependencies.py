"""What the compiler and the linker read in a CMake build folder, by their own account."""

from __future__ import annotations

import os

from kiln_tool import files, programs


def from_ninja(binary: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    inputs: list[str] = []
    for line in programs.output_of(["ninja", "-n", "-C", binary, "-t", "deps"]):
        if line.startswith("    "):
            inputs.append(line[4:])
        elif ": #deps " in line:
            inputs = found[line.rpartition(": #deps ")[0]] = []
    return found


def prerequisites(rule: str) -> list[str]:
    """Those of a rule for Make, as a compiler writes it."""
    line = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#")
    return [word.replace("\0", " ") for word in line.partition(": ")[2].split()]


def from_rules(binary: str) -> dict[str, list[str]]:
    """With Make, the compiler's rule stays beside each object."""
    found = {}
    for folder in files.folders_under(os.path.join(binary, "CMakeFiles"), hidden=True):
        for path in [path for path in files.entries(folder) if path.endswith((".o.d", ".obj.d"))]:
            rule = files.read(path).decode(errors="surrogateescape")
            found[path.removesuffix(".d")] = prerequisites(rule)
    return found


def of_objects(binary: str) -> dict[str, list[str]]:
    """For each object, its source and headers. All the paths are absolute."""
    has_ninja = os.path.exists(os.path.join(binary, "build.ninja"))
    found = from_ninja(binary) if has_ninja else from_rules(binary)
    whole = {path: os.path.join(binary, path) for inputs in found.values() for path in inputs}
    return {os.path.join(binary, name): [whole[path] for path in inputs]
            for name, inputs in found.items()}


def archives_in(link_map: str) -> list[str]:
    text = files.read(link_map) if os.path.isfile(link_map) else b""
    paths = [piece.partition(b"\n")[0].decode(errors="surrogateescape")
             for piece in text.split(b"\nLOAD ")[1:]]
    return [os.path.join(os.path.dirname(link_map), path) for path in paths if path.endswith(".a")]
