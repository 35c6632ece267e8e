"""The built-in functions, classes and methods that a product never names."""

from __future__ import annotations

import builtins
import os

from kiln_tool import files
from kiln_tool.product import Product

# The other special names may be looked up by the runtime, under names that it puts together.
SPECIAL_AND_OPTIONAL = """__annotations__ __class_getitem__ __closure__ __code__ __defaults__
    __getnewargs__ __getstate__ __kwdefaults__ __length_hint__ __reduce__ __reduce_ex__
    __subclasses__ __getformat__ __bases__ __mro__ __globals__ __import__""".split()


def offered() -> set[str]:
    """The names in the tables of the runtime that is running this."""
    def generate() -> object:
        yield

    samples = [generate, generate(), generate.__code__, {0: 0}.keys(), type.__dict__]
    names = set(dir(builtins))
    for owner in [getattr(builtins, name) for name in names] + samples:
        names.update(name for name in dir(owner) if name[0] != "_")
    return {name for name in names if name[0] != "_"} | set(SPECIAL_AND_OPTIONAL)


def words_after(opening: str, closing: str, paths: list[str]) -> set[str]:
    return {piece.partition(closing)[0] for path in paths
            for piece in files.read(path).decode("utf-8", "replace").split(opening)[1:]}


def unused_built_ins(product: Product, home: str) -> list[str]:
    """With a compiler, any of them may be asked for."""
    if product.has_standard("compiler"):
        return []
    core = [path for folder in ("object", "number", "text", "container", "vm", "system")
            for path in files.entries(os.path.join(home, "src", folder))]
    own = [path for manifest in product.manifests for native in manifest.natives
           for path in native.sources]
    named = words_after("SYM(", ")", core + own) | words_after('"', '"', own) | product.names()
    return sorted(offered() - named)
