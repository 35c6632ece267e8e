"""`kiln new`: examples/hello, or its module under another name, to grow a real one from."""

from __future__ import annotations

import os

from kiln_tool import files
from kiln_tool.catalog import standard_folders
from kiln_tool.errors import BuildError

PRODUCT = "examples/hello"
MODULE = "greeter"


def copy(source: str, destination: str, name: str = MODULE) -> None:
    for path in [each for folder in files.folders_under(source) for each in files.entries(folder)]:
        inside = path[len(source) + 1:]
        if os.path.isfile(path) and inside != "expected.out" and not inside.startswith("build/"):
            files.write(os.path.join(destination, inside.replace(MODULE, name)),
                        files.read(path).replace(MODULE.encode(), name.encode()))


def create(folder: str, home: str) -> str:
    """Hidden files, such as those of a fresh repository, may be there already, and are kept."""
    if os.path.exists(folder) and (not os.path.isdir(folder) or files.entries(folder)):
        raise BuildError(f"'{folder}' already exists and is not an empty folder")
    copy(os.path.join(home, PRODUCT), folder)
    if not os.path.exists(os.path.join(folder, ".gitignore")):
        files.write(os.path.join(folder, ".gitignore"), b"build/\n")
    return folder


def add_module(product: str, name: str, home: str) -> str:
    import keyword  # not in the bootstrap
    manifest = os.path.join(product, "manifest.py")
    folder = os.path.normpath(os.path.join(product, "modules", name))
    if not os.path.isfile(manifest):
        raise BuildError(f"'{product}' is not a product: it has no manifest.py")
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
        raise BuildError(f"'{name}' cannot name a module in both C and Python; use letters, digits "
                         "and '_', and no keyword")
    for other in folder, folder + ".py", os.path.join(product, name + ".py"):
        if os.path.exists(other):
            raise BuildError(f"'{os.path.normpath(other)}' already exists")
    if name in standard_folders(home, []):
        raise BuildError(f"Kiln has a module '{name}' of its own, which this one would hide")
    copy(os.path.join(home, PRODUCT, "modules", MODULE), folder, name)
    text = files.read(manifest)
    ending = b"\r\n" if b"\r\n" in text else b"\n"
    text += b"" if text[-1:] in (b"", b"\n") else ending
    files.write(manifest, text + b'require("%s")' % name.encode() + ending)
    return folder
