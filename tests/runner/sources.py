"""Finding the project's own files, with or without git."""

from __future__ import annotations

import os
from pathlib import Path

from .process import ROOT


def source_files(*suffixes: str) -> list[Path]:
    found = []
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [name for name in subfolders if name != "build" and name[0] != "."]
        found += [Path(folder, name) for name in names if name.endswith(suffixes)]
    return sorted(found)
