"""The C that tells the runtime about C halves, hooks and the order in which they run."""

from __future__ import annotations

from _kiln_freezer import c_string

from kiln_tool.model import Manifest, Module
from kiln_tool.product import Product


def with_needs(manifest: Manifest) -> list[Manifest]:
    """A manifest, and then all that it requires, directly or not."""
    found = [manifest]
    for each in found:
        found += [needed for needed in each.needs if needed not in found]
    return found


def required_by(module: Module) -> list[str]:
    needed = with_needs(module.manifest)[1:] if module.manifest else []
    return [name for manifest in needed for name in manifest.modules]


def reachable(product: Product, start: str) -> set[str]:
    """The modules that one imports or requires, directly or not."""
    found = {start}
    waiting = [start]
    while waiting:
        name = waiting.pop()
        for other in product.imported[name] + required_by(product.modules[name]):
            if other not in found and other in product.modules:
                found.add(other)
                waiting.append(other)
    return found


def dependencies(product: Product) -> dict[str, list[str]]:
    """For each module that may have hooks, those of its kind that must be set up before it.

    An import counts as a requirement does, unless it is part of a circle, which Python allows.
    """
    actors = sorted(name for name, module in product.modules.items()
                    if module.c_source or module.hooks)
    reach = {name: reachable(product, name) for name in actors}
    result = {}
    for name in actors:
        required = required_by(product.modules[name])
        result[name] = [other for other in actors if other != name and other in reach[name]
                        and (other in required or name not in reach[other])]
    return result


def source(product: Product) -> str:
    lines = ["// The modules of a product, listed by Kiln. Do not edit.",
             "#include <kiln/private/frozen.h>"]
    for number, (name, depends) in enumerate(dependencies(product).items()):
        module = product.modules[name]
        fields = [".name = " + c_string(name)]
        lines.append("")
        if module.c_is_certain:
            lines.append(f"extern const KilnModule kiln_module_{name};")
            fields.append(f".native = &kiln_module_{name}")
        if depends:
            fields.append(".depends = KILN_NAMES(" + ", ".join(map(c_string, depends)) + ")")
        fields += [f".{phase} = {c_string(hook[0])}" for phase, hook in module.hooks.items()]
        lines.append(f"KN_RECORD(kiln_record_{number},\n    " + ",\n    ".join(fields) + ");")
    if product.has_standard("compiler"):
        lines += ["", "KN_USE_COMPILER;"]
    return "\n".join(lines) + "\n"
