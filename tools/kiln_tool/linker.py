"""Linking a manifest with all that it requires, and a module with all that it imports or uses.

Every linked module is frozen on the way, because the compiler is what finds its imports.
"""

from __future__ import annotations

from _kiln_freezer import DETAIL_LEAST, DETAIL_LINES, DETAIL_WATCHED, Freezer, Report

from kiln_tool import borrowing, embedding, files
from kiln_tool.c_source import CSources
from kiln_tool.catalog import Catalog, clash
from kiln_tool.errors import BuildError, Place, from_syntax_error
from kiln_tool.model import ALWAYS_PRESENT, PYTHON, SITE, Import, Manifest, Module, Requirement
from kiln_tool.parts import CERTAIN, POSSIBLE, REMOTE, Wish
from kiln_tool.preprocessor import Preprocessor
from kiln_tool.target import DEFAULT_BOARD, Target
from kiln_tool.usage import Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _kiln_freezer import Translation


class Linker:
    """It starts with nothing linked. Product says what to link, and what the arguments mean."""

    def __init__(self, folder: str, home: str, target: Target, preprocessor: Preprocessor,
                 tight: bool, sparing: bool) -> None:
        self.folder = folder
        self.target = target
        self.catalog = Catalog(folder, home, target, CSources(preprocessor))
        self.manifests: list[Manifest] = []  # each after those that it requires
        self.modules: dict[str, Module] = {}
        self.reasons: dict[str, Place] = {}  # what first asked for each part: see part_of()
        self.frozen: dict[str, str] = {}  # C, by the name of its module
        self.usages: dict[str, Usage] = {}  # by the name of its module
        self.imports: list[Import] = []
        self.unresolved: list[Import] = []
        self.faults: list[BuildError] = []  # held back, to be reported with any others
        self.doubts: list[Wish] = []  # what `sparing` would leave out of a tight image
        self.is_sparing = sparing

        self._tight = tight
        self._unwanted = dict(self.catalog.root.left_out)
        self._borrowing = borrowing.Borrowing(self.catalog, self.modules, self._refusal)
        self._own_data: dict[str, dict[str, str]] = {}  # see OwnData.in_packages()
        self._chain: list[Manifest] = []  # of requirements that are being followed
        self._unscanned: list[Module] = []
        self._unsearched: list[Usage] = []  # for built-ins, which waits for what `import *` brings
        self._cause = Place(self.catalog.root.path)  # the line that is being followed

    def part_of(self, module: Module) -> str:
        """A product's parts are its manifests, and the modules that have none."""
        if module.origin:
            return module.name.partition(".")[0]
        return module.manifest.name if module.manifest else module.name

    def is_test(self, module: Module) -> bool:
        """In a test, a failed `assert` keeps the values that it compared."""
        return False

    def has_standard(self, name: str) -> bool:
        return any(manifest.is_standard and manifest.name == name for manifest in self.manifests)

    def has_dialect(self) -> bool:
        return any(each.has_dialect for each in [self.catalog.root] + self.manifests)

    def is_tight(self) -> bool:
        asked = [each.firmware.tight for each in self.manifests if each.firmware.tight is not None]
        return self.target.is_firmware and (self._tight or any(asked[-1:]))

    def _is_among_packages(self, module: Module) -> bool:
        return module.origin == SITE or module.name.partition(".")[0] in self._own_data

    # ---- Following requirements ----

    def _link(self, manifest: Manifest, place: Place) -> None:
        if manifest in self._chain:
            circle = self._chain[self._chain.index(manifest):] + [manifest]
            raise place.error("circular dependency: " + " -> ".join(m.name for m in circle))
        if manifest in self.manifests:
            return
        if self._refusal(manifest):
            raise place.error(self._refusal(manifest))
        if manifest.sdk:
            manifest.sdk.check()
        self.reasons.setdefault(manifest.name, place)
        self._chain.append(manifest)
        for requirement in manifest.requirements:
            if not requirement.is_optional or self._is_possible(requirement, manifest):
                self._require(manifest, requirement)
        if manifest.board_place:
            manifest.needs.append(self._link_board(manifest.board_place))
        self._chain.pop()
        self.catalog.c_sources.read(manifest, manifest.visible(), is_linked=True)
        if self._refusal(manifest):
            raise place.error(self._refusal(manifest))
        self.manifests.append(manifest)
        for module in manifest.modules.values():
            self._add_declared(module)

    def _grant(self, manifest: Manifest, wish: Wish) -> None:
        if manifest in self.manifests or self._refusal(manifest) or manifest.name in self._unwanted:
            return
        if wish.sureness != CERTAIN and not self.target.platform.has_os:
            if wish.sureness != POSSIBLE or self.is_sparing and self.is_tight():
                return
            self.doubts.append(wish)
        self._link(manifest, wish.place)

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
            self._require_by_import(requirement)
            return
        if manifest not in self.manifests and manifest not in self._chain:
            manifest.serves = requirer.serves
            if requirement.options and requirement.options != manifest.options:
                self.catalog.reader.read_again(manifest, requirement.options)
        self._link(manifest, place)
        requirer.needs.append(manifest)

    def _require_by_import(self, requirement: Requirement) -> None:
        """What has no manifest of its name may still be importable, as a submodule is."""
        name, place = requirement.name, requirement.place
        if requirement.library and (requirement.library not in self.catalog.reader.sites.names
                                    or self.catalog.is_standard(name)):
            self.faults.append(place.error(f"there is no module '{name}' to require in the library "
                                           f"'{requirement.library}'" + self.catalog.hint(name)))
        else:
            self._add_import(Import(Module("", place), name, place))
            self._borrowing.keep_whole(name)

    def _link_board(self, place: Place) -> Manifest:
        if not self.target.platform.has_os and self.target.board == DEFAULT_BOARD:
            raise self._cause.error("`machine` needs a board for this target: see docs/boards.md")
        board = self.catalog.reader.read(self.target.board_path)
        board.serves = self.catalog.standard("machine")
        self._link(board, place)
        return board

    def _refusal(self, manifest: Manifest | None, name: str = "") -> str:
        """Why the target cannot have a manifest, or else nothing."""
        for need, origin in manifest.os_needs if manifest else []:
            if manifest and not self._is_met(need, manifest):
                name = name or (manifest.builtins + manifest.extensions + [manifest.name])[0]
                return (f"'{name}' needs {self.target.want_of(need)}"
                        + ("" if manifest.is_standard else f"; see {origin}"))
        return ""

    def _is_possible(self, requirement: Requirement, requirer: Manifest) -> bool:
        manifest = self.catalog.required(requirement, requirer)
        return manifest is None or (not self._refusal(manifest) and all(
            self._is_possible(each, manifest) for each in manifest.requirements))

    def _is_met(self, need: str, manifest: Manifest) -> bool:
        """The threads that a board offers are thread tasks, and not those of POSIX or C11."""
        if need == "threads" and manifest.has_system_threads:
            return self.target.platform.has_os
        return self.target.platform.has(need)

    def _add_declared(self, module: Module) -> None:
        if module.name in self._unwanted:
            return
        module = self.catalog.overruling(module) or module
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
        while True:
            while self._unscanned:
                self._scan_module(self._unscanned.pop(0))
            waiting, self.unresolved = self.unresolved, []
            for statement in waiting:
                if statement.refusal or self._is_hopeless(statement) \
                        or not self._resolve(statement):
                    self.unresolved.append(statement)
            if not self._unscanned:
                found, changed = self._borrowing.advance()
                self._unsearched += [usage for usage in changed if usage not in self._unsearched]
                for statement in found:
                    self._add_import(statement)
                if found:
                    continue
            if not self._unscanned and not self._unsearched:
                return
            while self._unsearched and not self._unscanned:
                self._use_builtins(self._unsearched.pop(0))

    def _is_hopeless(self, statement: Import) -> bool:
        """Borrowed code has thousands of imports that fail, and one look on the disk will do."""
        was_tried, statement.was_tried = statement.was_tried, True
        return was_tried and bool(statement.importer.origin) \
            and statement.missing not in self.modules

    def file_name_of(self, module: Module) -> str:
        """As tracebacks show it."""
        name = embedding.file_of(module)
        if self._is_among_packages(module):
            return f"{embedding.PACKAGES}/{name}"
        is_own = module.source and not (module.is_standard() or module.origin)
        return is_own and files.relative(module.source or "", self.folder) or name

    def compile(self, freezer: Freezer, module: Module, lean: bytes | None = None,
                more_globals: list[str] | None = None,
                translations: dict[int, Translation] | None = None, site_count: int = 0) -> Report:
        """`lean` is the source of a module of Kiln's library, as firmware has it."""
        path = module.source or module.place.file
        text = lean or module.text or (files.read(path) if module.source else b"")
        detail = (DETAIL_WATCHED if self.target.watched
                  else DETAIL_LINES if self.target.platform.has_os else DETAIL_LEAST)
        try:
            return freezer.add(text, module.name, self.file_name_of(module), module.optimize,
                               module.is_package, self.has_dialect(),
                               bool(lean) and not self.target.watched,
                               tuple(more_globals or ()), translations, site_count, detail,
                               self.is_test(module))
        except SyntaxError as error:
            if not module.origin:
                raise from_syntax_error(error, path) from None
            # A package may hold files for other versions of Python, which it never imports.
            module.fault = from_syntax_error(error, path)
            module.text = f"raise SyntaxError({str(error)!r})".encode()
            return self.compile(freezer, module)

    def _freeze(self, module: Module) -> Usage:
        freezer = Freezer()
        report = self.compile(freezer, module)
        self.frozen[module.name] = freezer.text()
        self.usages[module.name] = Usage(module, report)
        return self.usages[module.name]

    def _scan_module(self, module: Module) -> None:
        self._add_parent(module)
        if module.source or module.is_package:
            self._follow(self._freeze(module))

    def _add_import(self, statement: Import) -> None:
        self.imports.append(statement)
        self.unresolved.append(statement)

    def _follow(self, usage: Usage) -> None:
        module, report = usage.module, usage.report
        for name, members, level, line, conditional, in_function in report.imports:
            statement = Import(module, module.absolute(name, level),
                               Place(module.source or "", line, "imported by"))
            statement.members = members or ()
            statement.in_function, statement.is_quoted = in_function, usage.is_quoted
            # `if __name__ == "__main__":` is no condition. A library's function may never run.
            statement.conditional = (
                conditional and not any(use.is_sure and use.line == line
                                        for use in usage.uses(name, "import"))
                or in_function and module.name != "__main__" or usage.is_quoted)
            if not self._borrowing.holds(usage, statement, (name, level, members)):
                self._add_import(statement)
        # Kiln's library imports by name what it must not link: see parts.py.
        for call in [] if usage.is_standard or module.origin else usage.calls("__import__"):
            if call.arguments and isinstance(call.arguments[0], str) and call.arguments[0]:
                statement = Import(module, call.arguments[0], usage.place(call, "imported by"))
                statement.conditional = statement.in_function = statement.is_quoted = True
                self._add_import(statement)
        self._borrowing.add(usage)
        self._unsearched.append(usage)

    def _use_builtins(self, usage: Usage) -> None:
        report = usage.report
        has_module = "__builtins__" in usage.words or any(
            name == "builtins" for name, *_ in report.imports)
        for name in sorted(usage.words & self.catalog.built_in_names()):
            if name in report.reads or has_module and (usage.module.origin != PYTHON
                                                       or usage.takes("builtins", name)):
                self._use_builtin(usage, name)

    def _add_parent(self, module: Module) -> None:
        """A manifest may declare a submodule and leave its package to be implied."""
        name = module.name.rpartition(".")[0]
        if name and self._find(name) is None:
            parent = Module(name, module.place)
            parent.is_package = True
            self._add(parent)

    def _use_builtin(self, usage: Usage, name: str) -> None:
        manifest = self.catalog.providing_builtin(name)
        if manifest is None:
            return
        place = usage.place_of(name, f"`{name}` is in")
        uses = usage.uses(name, "read") + [use for use in usage.uses(name, "attribute")
                                           if usage.gives(use.owner, "builtins")]
        is_imported = any(module == "builtins" and name in (members or ())
                          for module, members, *_ in usage.report.imports)
        if is_imported or (uses and not usage.is_quoted and not self._has_own(usage, name)):
            self._link(manifest, place)
        elif name in usage.report.reads and usage.shadows(name):
            self._grant(manifest, Wish(manifest.name, REMOTE, place))
        else:
            self._grant(manifest, Wish(manifest.name, POSSIBLE, place))

    def _has_own(self, usage: Usage, name: str) -> bool:
        """Whether a module binds a global, or takes it with `import *` from one that does."""
        for module, members, level, *_ in usage.report.imports:
            source = members == ("*",) and self.usages.get(
                self.catalog.current_name(usage.module.absolute(module, level)))
            if source and name in source.report.binds:
                return True
        return name in usage.report.binds

    def _find(self, name: str) -> Module | None:
        """Links the module that `import name` gives, if there is one."""
        if name in self.modules:
            return self.modules[name]
        if name in self._unwanted:
            return None
        catalog = self.catalog
        package = name.rpartition(".")[0]
        parent = self._find(package) if package else None
        module = self.modules.get(name) or catalog.own(name)
        if module is None and parent and parent.folder:
            module = catalog.in_package(parent, name)
        elif module is None and not (package and catalog.own(package)):
            module = catalog.foreign(name)
        if module is None and not self._chain and catalog.comes_with_the_board(name):
            self._link(catalog.standard("machine"), self._cause)
            module = self.modules.get(name)
        if module is None and not package:
            suspect = catalog.suspect(name)
            if suspect and suspect not in self._chain:
                self._link(suspect, self._cause)
            module = self.modules.get(name) or catalog.namespace_in(self.folder, name)
        return self._add(module) if module else None

    def _resolve(self, statement: Import) -> bool:
        if statement.name in ALWAYS_PRESENT:
            return True
        if statement.name.startswith("."):
            return False
        statement.name = self.catalog.current_name(statement.name)
        self._cause = statement.place
        top = statement.name.partition(".")[0]
        wanted = self.catalog.own(top) or self.catalog.foreign(top)
        statement.refusal = self._refusal(wanted.manifest if wanted else None)
        if statement.refusal:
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
                if module.name not in self.usages:
                    return False  # It has yet to be scanned.
                report = self.usages[module.name].report
                members = report.strings if "__all__" in report.binds else []
                members = [each for each in members if not module.is_standard()
                           or not self.catalog.is_of_cpython(f"{module.name}.{each}")]
            for member in members:
                if member.isidentifier() and member != "__init__":
                    self._find(f"{module.name}.{member}")
        elif module and module.is_standard():  # which may be a package in CPython's library
            names = [f"{module.name}.{member}" for member in statement.members]
            for name in filter(self.catalog.is_of_cpython, names):
                self._find(name)
        return True
