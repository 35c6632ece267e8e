"""`kiln graph`: the order in which modules start, and what needs what."""

from __future__ import annotations

from kiln_tool import records
from kiln_tool.model import PHASES, Module
from kiln_tool.product import Product


def hooks_of(module: Module) -> list[str]:
    return [f"{half} {phase}" for phase in PHASES
            for half, phases in (("C", module.c_hooks), ("Python", module.hooks))
            if phase in phases]


def start_order(product: Product) -> list[Module]:
    """The walk of src/system/lifecycle.c: by name, each after what it requires and imports."""
    depends = records.dependencies(product)
    order: list[Module] = []
    reached: set[str] = set()
    imported: set[str] = set()

    def run_top_level(module: Module) -> None:
        if module.name not in imported:
            imported.add(module.name)
            for name in product.imports_of(module, in_functions=False):
                other = product.modules[name]
                (set_up if hooks_of(other) else run_top_level)(other)

    def set_up(module: Module) -> None:
        if module.name in reached:
            return
        reached.add(module.name)
        for name in sorted({*depends.get(module.name, []), *module.c_depends} & {*product.modules}):
            set_up(product.modules[name])
        if hooks_of(module):
            run_top_level(module)
            order.append(module)

    for name in sorted(product.modules):
        if hooks_of(product.modules[name]):
            set_up(product.modules[name])
    return order


def as_list(product: Product) -> str:
    order = start_order(product)
    width = max([len(module.name) for module in order], default=0)
    lines = [f"{number:2}. {module.name:{width}}  {', '.join(hooks_of(module))}"
             for number, module in enumerate(order, 1)]
    if "__main__" in product.modules:
        lines.append(f"{len(order) + 1:2}. main.py")
    others = sorted(name for name, module in product.modules.items()
                    if module not in order and "." not in name and name != "__main__")
    return "\n".join(lines + ["Without hooks, so set up when imported: " + ", ".join(others)]
                     * bool(others))


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def as_dot(product: Product) -> str:
    """A solid arrow is a require(), and a dashed one an import. Kiln's own parts are grey."""
    required = {(manifest.name, needed.name)
                for manifest in product.manifests for needed in manifest.needs}
    imported = {(product.part_of(module), product.part_of(product.modules[name]))
                for module in product.modules.values() for name in product.imports_of(module)}
    standard = {manifest.name for manifest in product.manifests if manifest.is_standard}
    labels = {name: name for name in product.reasons}
    for number, module in enumerate(start_order(product), 1):
        labels[product.part_of(module)] += f"\n{number}. {', '.join(hooks_of(module))}"
    lines = ["digraph product {", "    rankdir=LR;", '    node [shape=box, fontname="sans-serif"];']
    lines += [f"    {quoted(name)} [label={quoted(labels[name])}"
              + (", color=gray50, fontcolor=gray30];" if name in standard else "];")
              for name in sorted(labels)]
    lines += [f"    {quoted(user)} -> {quoted(used)}"
              + (";" if (user, used) in required else " [style=dashed];")
              for user, used in sorted(required | imported) if user != used]
    return "\n".join(lines + ["}"])
