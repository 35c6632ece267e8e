"""Deciding what a product links: what its manifest requires, and what its code imports or uses.

Every linked module is frozen on the way, because the compiler is what finds its imports.
"""

from __future__ import annotations

import os

from _kiln_freezer import Freezer, Report

from kiln_tool import embedding, files
from kiln_tool.catalog import Catalog, clash
from kiln_tool.errors import Place, from_syntax_error, shown, suggestion
from kiln_tool.model import LACKS, Manifest, Module, Requirement
from kiln_tool.target import DEFAULT_BOARD, Target

ALWAYS_PRESENT = ("builtins", "__main__")

# A module that reads one of these may bind names that its code does not show.
BINDS_ANYTHING = ("globals", "locals", "vars", "exec", "setattr")


class Import:
    def __init__(self, importer: Module, name: str, members: tuple[str, ...], place: Place,
                 conditional: bool, in_function: bool) -> None:
        self.importer = importer
        self.name = name
        self.members = members
        self.place = place
        self.conditional = conditional
        self.in_function = in_function
        self.missing = name  # the part that was not found


class Product:
    def __init__(self, folder: str, home: str, target: Target, emulated: bool = False,
                 tight: bool = False) -> None:
        self.folder = folder
        self.target = target
        self.catalog = Catalog(folder, home, target)
        self.manifests: list[Manifest] = []  # each after those that it requires
        self.modules: dict[str, Module] = {}
        self.reasons: dict[str, Place] = {}  # what first asked for each part: see part_of()
        self.frozen: dict[str, str] = {}  # C, by the name of its module

        self._reports: dict[str, Report] = {}
        self._chain: list[Manifest] = []  # of requirements that are being followed
        self._unscanned: list[Module] = []
        self._imports: list[Import] = []
        self._unresolved: list[Import] = []

        self._cause = root = Place(self.catalog.root.path)  # the line that is being followed
        if target.is_firmware:
            self._link_board(Place(target.board_path, deed="chosen by --board:"))
        if emulated:
            self._link(self.catalog.reader.read(home + "/ports/semihosting/manifest.py"), root)
        self._link_contents()
        self._scan()
        if target.platform.has_os:
            self._complete_the_language(Place(root.file, deed="implied, on a host, by"))
        self._extend(Place(root.file, deed="implied, with the compiler, by"),
                     self.has_standard("compiler") and not tight)
        self._embed()
        self._check()

    def _link_contents(self) -> None:
        self._cause = Place(self.catalog.root.path, deed="the product of")
        self._link(self.catalog.root, self._cause)
        entry = os.path.join(self.folder, "main.py")
        if os.path.isfile(entry):
            main = Module("__main__", Place(entry, 1))
            main.source = entry
            self._add(main)

    def part_of(self, module: Module) -> str:
        """A product's parts are its manifests, and the modules that have none."""
        return module.manifest.name if module.manifest else module.name

    def imports_of(self, module: Module, in_functions: bool = True) -> list[str]:
        """The linked modules that its import statements name, in order."""
        names = []
        for statement in self._imports:
            if statement.importer is module and (in_functions or not statement.in_function):
                parts = statement.name.split(".")
                names += [".".join(parts[:count + 1]) for count in range(len(parts))]
                names += [f"{statement.name}.{member}" for member in statement.members]
        return [name for name in names if name in self.modules]

    def has_standard(self, name: str) -> bool:
        return any(manifest.is_standard and manifest.name == name for manifest in self.manifests)

    def inputs(self) -> list[str]:
        """The files and folders that decided all this."""
        paths = list(self.catalog.searched) + [self.folder]
        paths += [module.source for module in self.modules.values() if module.source]
        for manifest in self.catalog.reader.manifests.values():
            paths += manifest.inputs
        return [path for path in sorted(set(paths)) if os.path.exists(path)]

    def names(self) -> set[str]:
        """Every global name and every constant str in its Python."""
        return {name for report in self._reports.values() for name in report.reads + report.strings}

    def extend_fully(self) -> None:
        """Links what describes the modules, though no code names it yet: their optional parts, and
        `kiln`, whose classes any C may return."""
        self._find("kiln")
        self._extend(Place(self.catalog.root.path), True)

    def _complete_the_language(self, place: Place) -> None:
        """Where flash is no concern, nothing is left out that the build could not know of."""
        compiles = self.has_standard("compiler")
        for manifest in self.catalog.built_in_providers() if compiles else []:
            if not any(self.catalog.own(name) for name in manifest.modules):
                self._link(manifest, place)
        for name in "unicode", "codecs":
            if not self.catalog.own(name):
                self._link(self.catalog.standard(name), place)
        self._scan()

    def _extend(self, place: Place, everything: bool) -> None:
        """Links the optional parts of modules: those that code names, or else all that can be."""
        for manifest in self.catalog.extenders():
            extended = self.modules.get(manifest.extended)
            if not extended or (manifest.is_standard and self.catalog.own(manifest.extended)):
                continue
            users = [module for module in self.modules.values()
                     if module.manifest is not extended.manifest and self._names(module, manifest)]
            if not self._is_served(manifest):  # Another module may use the same name.
                users = [user for user in users if self._is_importer(user, extended)]
            if users or (everything and self._is_served(manifest)):
                self._link(manifest, Place(users[0].source or place.file, deed="named by")
                           if users else place)
                self._scan()

    def _embed(self) -> None:
        reader = self.modules.get(embedding.READER)
        if reader and reader.manifest and reader.manifest.is_standard:
            reader.text = embedding.with_data(reader.source or "", self.manifests)
            self._freeze(reader)

    def _names(self, module: Module, manifest: Manifest) -> bool:
        report = self._reports.get(module.name)
        return report is not None and any(
            name in report.strings or name in report.reads for name in manifest.extensions)

    def _is_importer(self, module: Module, imported: Module) -> bool:
        return any(statement.importer is module and statement.name == imported.name
                   for statement in self._imports)

    # ---- Following requirements ----

    def _link(self, manifest: Manifest, place: Place) -> None:
        if manifest in self._chain:
            circle = self._chain[self._chain.index(manifest):] + [manifest]
            raise place.error("circular dependency: " + " -> ".join(m.name for m in circle))
        if manifest in self.manifests:
            return
        self._refuse_unless_served(manifest, place)
        self.reasons.setdefault(manifest.name, place)
        self._chain.append(manifest)
        for requirement in manifest.requirements:
            self._require(manifest, requirement)
        if manifest.board_place:
            manifest.needs.append(self._link_board(manifest.board_place))
        self._chain.pop()
        self.manifests.append(manifest)
        for module in manifest.modules.values():
            self._add_declared(module)

    def _require(self, requirer: Manifest, requirement: Requirement) -> None:
        name, place = requirement.name, requirement.place
        manifest = self.catalog.required(requirement, requirer)
        if not requirement.manifest and (manifest is None or name in manifest.modules):
            own = self.catalog.own(name)
            if own and own.manifest in (None, self.catalog.root):
                self._add(own)
                return
            manifest = own.manifest if own else manifest
        if manifest is None:
            library = f" in the library '{requirement.library}'" if requirement.library else ""
            raise place.error(f"there is no module '{name}' to require{library}"
                              + self.catalog.hint(name))
        if manifest not in self.manifests and manifest not in self._chain:
            manifest.serves = requirer.serves
            if requirement.options and requirement.options != manifest.options:
                self.catalog.reader.read_again(manifest, requirement.options)
        self._link(manifest, place)
        requirer.needs.append(manifest)

    def _link_board(self, place: Place) -> Manifest:
        if not self.target.platform.has_os and self.target.board == DEFAULT_BOARD:
            raise self._cause.error("`machine` needs a board for this target: see docs/boards.md")
        board = self.catalog.reader.read(self.target.board_path)
        board.serves = self.catalog.standard("machine")
        self._link(board, place)
        return board

    def _unmet_needs(self, manifest: Manifest | None) -> list[tuple[str, Place]]:
        return [need for need in (manifest.os_needs if manifest else [])
                if need[0] in LACKS[self.target.platform.system]]

    def _is_served(self, manifest: Manifest | None) -> bool:
        return not self._unmet_needs(manifest)

    def _refuse_unless_served(self, manifest: Manifest, place: Place) -> None:
        for need, origin in self._unmet_needs(manifest):
            name = (manifest.builtins + manifest.extensions + [manifest.name])[0]
            raise place.error(f"'{name}' needs {'a ' * (need[-1] != 's')}{need}, "
                              + self.target.without()
                              + ("" if manifest.is_standard else f"; see {origin}"))

    def _add_declared(self, module: Module) -> None:
        own = self.catalog.own(module.name)
        if own is None or own is module:
            self._add(module)
        elif module.c_source:
            raise own.place.error(f"this module would shadow '{module.name}' of {module.place}, "
                                  "whose C half the product needs; rename it")

    def _add(self, module: Module) -> Module:
        """Links a module and its manifest. Returns the one that is linked under its name."""
        other = self.modules.get(module.name)
        if other is None:
            self.modules[module.name] = module
            self._unscanned.append(module)
            if module.manifest and module.manifest not in self._chain:
                self._link(module.manifest, self._cause)
            self.reasons.setdefault(self.part_of(module), self._cause)
        elif other is not module and (other.manifest or other.source != module.source):
            raise clash(other, module)
        return other or module

    # ---- Following imports ----

    def _scan(self) -> None:
        """An import may fail at first and then be provided by what a later one requires."""
        while self._unscanned:
            while self._unscanned:
                self._scan_module(self._unscanned.pop(0))
            waiting, self._unresolved = self._unresolved, []
            for statement in waiting:
                if not self._resolve(statement):
                    self._unresolved.append(statement)

    def _freeze(self, module: Module) -> Report:
        file_name = module.name.replace(".", "/") + ("/__init__.py" if module.is_package else ".py")
        path = module.source or module.place.file
        if module.source and not (module.manifest and module.manifest.is_standard):
            file_name = files.relative(path, self.folder) or file_name
        freezer = Freezer()
        text = module.text or (files.read(path) if module.source else b"")
        try:
            report = freezer.add(text, module.name, file_name, module.optimize, module.is_package)
        except SyntaxError as error:
            raise from_syntax_error(error, path) from None
        self.frozen[module.name] = freezer.text()
        self._reports[module.name] = report
        return report

    def _scan_module(self, module: Module) -> None:
        self._add_parent(module)
        if not module.source and not module.is_package:
            return
        report = self._freeze(module)
        mentioned = report.reads
        for name, members, level, line, conditional, in_function in report.imports:
            # A library's function may never be called.
            conditional |= in_function and module.name != "__main__"
            place = Place(module.source or "", line, "imported by")
            statement = Import(module, self._absolute(module, name, level), members or (), place,
                               conditional, in_function)
            self._imports.append(statement)
            self._unresolved.append(statement)
            if statement.name == "builtins":
                mentioned = report.reads + report.strings
        for name in sorted(set(mentioned)):
            self._use_builtin(module, name)

    def _add_parent(self, module: Module) -> None:
        """A manifest may declare a submodule and leave its package to be implied."""
        name = module.name.rpartition(".")[0]
        if name and self._find(name) is None:
            parent = Module(name, module.place)
            parent.is_package = True
            self._add(parent)

    def _use_builtin(self, user: Module, name: str) -> None:
        manifest = self.catalog.providing_builtin(name)
        if manifest:
            self._link(manifest, Place(user.source or user.place.file, deed=f"`{name}` is in"))

    def _absolute(self, importer: Module, name: str, level: int) -> str:
        """A relative name that leads out of every package stays as it was written."""
        if level == 0:
            return name
        parts = importer.name.split(".")
        kept = len(parts) - level + importer.is_package
        if kept < 1:
            return "." * level + name
        return ".".join(parts[:kept] + ([name] if name else []))

    def _find(self, name: str) -> Module | None:
        """Links the module that `import name` gives, if there is one."""
        if name in self.modules:
            return self.modules[name]
        catalog = self.catalog
        package = name.rpartition(".")[0]
        parent = self._find(package) if package else None
        module = self.modules.get(name) or catalog.own(name)
        if module is None and parent and parent.folder:
            module = (catalog.in_folder(parent.folder, name)
                      or catalog.namespace_in(parent.folder, name))
        elif module is None and not (package and catalog.own(package)):
            module = catalog.foreign(name)
        if module is None and not package:
            module = catalog.namespace_in(self.folder, name)
        return self._add(module) if module else None

    def _resolve(self, statement: Import) -> bool:
        if statement.name in ALWAYS_PRESENT:
            return True
        if statement.name.startswith("."):
            return False
        if self.catalog.is_older_name(statement.name):
            statement.name = statement.name[1:]
        self._cause = statement.place
        top = statement.name.partition(".")[0]
        wanted = self.catalog.own(top) or self.catalog.foreign(top)
        if statement.conditional and wanted and not self._is_served(wanted.manifest):
            return False
        self._find(statement.name)
        parts = statement.name.split(".")
        module = None
        for count, part in enumerate(parts, 1):
            if module and module.manifest and module.c_source \
                    and part in module.manifest.namespaces:
                return True
            statement.missing = ".".join(parts[:count])
            module = self.modules.get(statement.missing)
            if module is None:
                return False
        if module and module.is_package:
            members = list(statement.members)
            if members == ["*"]:
                if module.name not in self._reports:
                    return False  # It has yet to be scanned.
                report = self._reports[module.name]
                members = report.strings if "__all__" in report.binds else []
            for member in members:
                if member.isidentifier() and member != "__init__":
                    self._find(f"{module.name}.{member}")
        return True

    # ---- Checking the result ----

    def _may_bind(self, module: Module, name: str, times: int = 1) -> bool:
        report = self._reports[module.name]
        return (report.binds.count(name) >= times or "__getattr__" in report.binds
                or any(word in report.reads for word in BINDS_ANYTHING)
                or ("sys" in report.reads and "modules" in report.strings)
                or any(members == ("*",) for _, members, *_ in report.imports))

    def _report_missing(self, statement: Import, message: str) -> None:
        manifest = statement.importer.manifest
        if not statement.conditional and not self.has_standard("pathimport"):
            raise statement.place.error(message)
        if not (manifest and manifest.is_standard):
            statement.place.warn(message)

    def _check_members(self, statement: Import) -> None:
        package = self.modules.get(statement.name)
        if package is None or not package.is_package or package.c_source:
            return
        # In the package itself, the statement is one of those that bind the name.
        times = 2 if statement.importer is package else 1
        for member in statement.members:
            name = f"{package.name}.{member}"
            if member != "*" and not member.startswith("__") and name not in self.modules \
                    and not self._may_bind(package, member, times):
                self._report_missing(statement, f"nothing provides '{name}'")

    def _check(self) -> None:
        for statement in self._unresolved:
            name = statement.missing
            if name.startswith("."):
                message = f"the relative import '{name}' leads out of every package"
            else:
                message = f"nothing provides the module '{name}'" + self.catalog.hint(name)
            self._report_missing(statement, message)
        for statement in self._imports:
            self._check_members(statement)
        for module in self.modules.values():
            for phase, (function, place) in module.hooks.items():
                if not self._may_bind(module, function):
                    raise place.error(f"the {phase} hook '{function}' is not defined in "
                                      + shown(module.source or "")
                                      + suggestion(function, self._reports[module.name].binds))
