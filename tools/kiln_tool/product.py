"""Deciding what a product links: its own code with all that linker.py finds from there, the
optional parts that this calls for, and the files that go with it."""

from __future__ import annotations

import os

from _kiln_freezer import Freezer

from kiln_tool import accelerating, borrowing, embedding, files
from kiln_tool.catalog import manifest_in
from kiln_tool.checks import Check
from kiln_tool.errors import Place
from kiln_tool.linker import Linker
from kiln_tool.model import SITE, Import, Manifest, Module
from kiln_tool.own_data import OwnData
from kiln_tool.parts import CERTAIN, JOINED_ON_A_BOARD, JOINED_ON_A_PC, POSSIBLE, Program, Wish
from kiln_tool.preprocessor import Preprocessor
from kiln_tool.target import Target
from kiln_tool.usage import Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from kiln_tool.accelerating import Translator


class Product(Linker):
    """`tight` stands for firmware(tight=True). With `sparing`, firmware that has the compiler goes
    without the parts that no code names, and a tight image without those that it may not need."""

    is_partial = False  # whether it has only some of what its manifest asks for

    def __init__(self, folder: str, home: str, target: Target, preprocessor: Preprocessor,
                 emulated: bool = False, tight: bool = False, sparing: bool = False) -> None:
        super().__init__(folder, home, target, preprocessor, tight, sparing)
        self.left_out: list[Module] = []  # what borrowed code imports where it cannot run
        self.package_files: dict[str, str | None] = {}  # see embedding.table_of()
        self._quoted: dict[str, Usage | None] = {}  # by its text

        if target.is_firmware:
            self._link_board(Place(target.board_path, deed="chosen by --board:"))
        if emulated:
            path = home + "/ports/systems/semihosting/manifest.py"
            self._link(self.catalog.reader.read(path), Place(self.catalog.root.path))
        self._link_contents()
        self._scan()
        self.fingerprint = self._link_agent() if target.has_agent else None
        self._link_optional_parts()
        self._agree_on_dialect()
        self._link_threads()
        self._check_left_out()
        self._embed()
        self._finish_borrowing()
        Check(self).run()
        self.accelerated = accelerating.chosen(self)
        self.translator: Translator | None = None  # of those, once there is one

    def _link_contents(self) -> None:
        self._cause = Place(self.catalog.root.path, deed="the product of")
        self._link(self.catalog.root, self._cause)
        entry = os.path.join(self.folder, "main.py")
        if os.path.isfile(entry):
            main = Module("__main__", Place(entry, 1))
            main.source = entry
            self._add(main)

    def _link_agent(self) -> int:
        from kiln_tool.debugging import starter
        fingerprint = starter.fingerprint_of(self)
        self._cause = Place(self.catalog.root.path, deed="added by the debugger to")
        self._link(self.catalog.standard("_debugger"), self._cause)
        self._add(starter.starter(self, fingerprint))
        self._scan()
        return fingerprint

    def imports_of(self, module: Module, in_functions: bool = True) -> list[str]:
        """The linked modules that its import statements name, in order."""
        return [name for statement in self.imports
                if statement.importer is module and (in_functions or not statement.in_function)
                for name in self.modules_of(statement)]

    def modules_of(self, statement: Import) -> list[str]:
        parts = statement.name.split(".")
        names = [".".join(parts[:count + 1]) for count in range(len(parts))]
        names += [f"{statement.name}.{member}" for member in statement.members]
        return [name for name in names if name in self.modules]

    def own_usages(self) -> list[Usage]:
        """Those of all the code that is not Kiln's."""
        return [usage for usage in self._all_usages() if not usage.is_standard]

    def _all_usages(self) -> list[Usage]:
        return list(self.usages.values()) + [usage for usage in self._quoted.values() if usage]

    def may_fail(self, statement: Import) -> bool:
        """Whether nothing is to be said if this import finds nothing."""
        return False

    def may_define_more(self) -> bool:
        """Whether its C may have a module or a main() that only compiling it will show."""
        return any(map(self.catalog.may_define_more, self.manifests))

    def c_parts(self) -> dict[str, list[str]]:
        """For each module that has been extended with KILN_PART, the names of all its parts."""
        found: dict[str, list[str]] = {}
        for manifest in self.manifests:
            if manifest.extended and manifest.c_parts:
                found.setdefault(manifest.extended, [manifest.extended]).extend(manifest.c_parts)
        return found

    def inputs(self) -> list[str]:
        """The files and folders that decided all this."""
        paths = list(self.catalog.searched) + [self.folder]
        paths += [module.source for module in self.modules.values() if module.source]
        paths += [path for path in self.package_files.values() if path and embedding.is_plain(path)]
        for manifest in self.catalog.reader.manifests.values():
            paths += manifest.inputs
        return [path for path in sorted(set(paths)) if os.path.exists(path)]

    def spared(self) -> list[Manifest]:
        """The optional parts that its modules could have, and lack."""
        return [manifest for manifest in self.catalog.extenders()
                if self._may_extend(manifest) and not self._refusal(manifest)]

    def extend_fully(self) -> None:
        """Links what describes the modules, though no code names it yet: their optional parts, and
        `kiln`, whose classes any C may return."""
        self._find("kiln")
        self._extend(Place(self.catalog.root.path), True)

    def _agree_on_dialect(self) -> None:
        """A module that asks for the dialect may be found after others have been frozen."""
        if self.has_dialect():
            for module in [usage.module for usage in self.usages.values()
                           if "const" in usage.words and not usage.module.origin]:
                self._freeze(module)

    def _check_left_out(self) -> None:
        known = self.catalog.reader.manifests.values()
        for name, place in self._unwanted.items():
            if self.has_standard(name):
                raise place.error(f"'{name}' cannot be left out: it is {self.reasons[name].deed} "
                                  f"{self.reasons[name]}")
            if not (any(name == each.name or name in each.modules for each in known)
                    or self.catalog.locate(name)):
                raise place.error(f"there is no module '{name}' to leave out"
                                  + self.catalog.hint(name))

    def _embed(self) -> None:
        if self.catalog.borrows and self.has_standard("_filesystem"):
            self._find_own_data().warn_of_loose_files()
        reader = self.modules.get(embedding.READER)
        if reader and reader.is_standard():
            self.package_files = embedding.package_files(self.modules,
                                                         self._borrowing.distributions)
            for paths in self._own_data.values():
                self.package_files.update(paths)
            for module in filter(self._is_among_packages, self.modules.values()):
                if module.source:
                    self.package_files.setdefault(embedding.file_of(module))
                if not module.origin:
                    self._freeze(module)  # under its new name
            reader.text = embedding.with_data(reader.source or "", self.manifests)
            if self.target.platform.has_os:
                reader.text += embedding.table_of(self.package_files)
            self._freeze(reader)

    def _find_own_data(self) -> OwnData:
        return OwnData(list(self.usages.values()), self.manifests, self.catalog.root)

    def _finish_borrowing(self) -> None:
        """A stand-in must not hide a file on sys.path."""
        self.left_out = self._borrowing.left_out()
        if self.has_standard("pathimport"):
            return
        if stand_ins := self._borrowing.stand_ins(self.left_out):
            self.frozen[borrowing.LEFT_OUT] = stand_ins
        codecs = self.modules.get("codecs")
        if codecs and codecs.is_standard() and self._borrowing.lacks_encodings():
            codecs.text = files.read(codecs.source or "") + borrowing.LOOKUP_WITH_REMEDY.encode()
            self._freeze(codecs)

    def _link_threads(self) -> None:
        """What offers them may keep their C in a folder of its own, for others to go without."""
        users = [manifest for manifest in self.manifests if manifest.uses_threads()]
        for port in [manifest for manifest in self.manifests if "threads" in manifest.offers]:
            path = manifest_in(os.path.join(port.folder, "threads"))
            if users and path:
                self._link(self.catalog.reader.read(path), Place(users[0].path, deed="needed by"))

    # ---- Optional parts ----

    def _link_optional_parts(self) -> None:
        """Each part may name others, so this goes on until no more are wanted."""
        root, count = self.catalog.root.path, -1
        while count != len(self.manifests) + len(self.modules):
            count = len(self.manifests) + len(self.modules)
            if self.target.platform.has_os:
                self._complete_the_language(Place(root, deed="implied, on a PC, by"))
            if self.has_standard("compiler"):
                self._scan_quoted_code()
            self._extend(Place(root, deed="implied, with the compiler, by"),
                         self.has_standard("compiler") and not (self.is_tight() or self.is_sparing))
            self._grant_wishes()
            self._join()

    def _join(self) -> None:
        linked = {manifest.name for manifest in self.manifests if manifest.is_standard}
        installed = [module for module in self.modules.values() if module.origin == SITE]
        if "_filesystem" in linked and self.catalog.borrows:
            self._own_data = self._find_own_data().in_packages()
        if "_filesystem" in linked and (installed or self._borrowing.distributions
                                        or self._own_data):
            self._link(self.catalog.standard(embedding.READER), self.reasons["_filesystem"])
            linked.add(embedding.READER)
        elif not any(manifest.data for manifest in self.manifests):
            linked.discard(embedding.READER)
        for part, causes in JOINED_ON_A_PC if self.target.platform.has_os else JOINED_ON_A_BOARD:
            if linked.issuperset(causes.split()):
                self._grant(self.catalog.standard(part),
                            Wish(part, CERTAIN, self.reasons[causes.split()[0]]))
        self._scan()

    def _complete_the_language(self, place: Place) -> None:
        """Where flash is no concern, nothing is left out that the build could not know of."""
        compiles = self.has_standard("compiler")
        for manifest in self.catalog.built_in_providers() if compiles else []:
            if not any(self.catalog.own(name) for name in manifest.modules):
                self._link(manifest, place)
        for name in "unicode", "codecs":
            if not self.catalog.own(name):
                self._link(self.catalog.standard(name), place)
        if self.has_standard("pathimport"):
            self._borrowing.forgo_stand_ins()
        self._scan()

    def _grant_wishes(self) -> None:
        imported = {statement.name.partition(".")[0] for statement in self.imports
                    if not statement.importer.is_standard()}
        has_own_c = any(each.c_source and not each.is_standard() for each in self.modules.values())
        usages = [each for each in self.own_usages() if each.module.name != "encodings.aliases"]
        wishes = Program(usages, imported, has_own_c).wishes(self.target.platform.has_os)
        for wish in sorted(wishes, key=lambda wish: wish.sureness):
            if self.catalog.is_of_cpython(wish.part):
                self._cause = wish.place
                self._find(wish.part)
            elif self.catalog.is_standard(wish.part) and not self.catalog.is_replaced(wish.part):
                self._grant(self.catalog.standard(wish.part), wish)
        self._scan()

    def _may_extend(self, manifest: Manifest) -> bool:
        extended = self.modules.get(manifest.extended)
        return extended is not None and manifest not in self.manifests \
            and manifest.name not in self._unwanted \
            and (extended.is_standard() or not manifest.is_standard)

    def _extend(self, place: Place, everything: bool) -> None:
        """Links the optional parts of modules: those that code names, or else all that can be."""
        for manifest in self.catalog.extenders():
            if not self._may_extend(manifest):
                continue
            extended = self.modules[manifest.extended]
            users = [usage for usage in self._all_usages()
                     if usage.module.manifest is not extended.manifest
                     or extended.manifest is None and usage.module is not extended]
            # Kiln's library may fetch a part by name, so as not to link it: see parts.py.
            fetchers = [usage.module.manifest for usage in users if usage.is_standard and any(
                call.arguments and call.arguments[0] in manifest.modules
                for call in usage.calls("__import__"))]
            users = [usage for usage in users if usage.module.manifest not in fetchers]
            named = [usage.place_of(name) for usage in users for name in manifest.extensions
                     if name in usage.words and not usage.only_defines(name)]
            if self._refusal(manifest):
                self._refuse_extensions(manifest, users)
            elif named or everything:
                self._link(manifest, named[0] if named else place)
            else:
                for usage in users:
                    if not usage.is_standard and "getattr" in usage.words \
                            and usage.hands_on(extended.name):
                        self._grant(manifest,
                                    Wish(manifest.name, POSSIBLE, usage.place_of("getattr")))
            self._scan()

    def _refuse_extensions(self, manifest: Manifest, users: list[Usage]) -> None:
        """Only where a name is seen to be the module's: a program may have its own."""
        for usage in [usage for usage in users if not (usage.is_standard or usage.is_quoted
                                                       or usage.module.origin)]:
            statements = [each for each in self.imports
                          if each.importer is usage.module and each.name == manifest.extended]
            has_star = any(each.members == ("*",) for each in statements)
            for name in manifest.extensions:
                refusal = self._refusal(manifest, name)
                for statement in statements:
                    if name in statement.members and statement not in self.unresolved \
                            and not (statement.conditional and usage.asks_about(name)):
                        statement.refusal = refusal
                        self.unresolved.append(statement)
                uses = [use for use in usage.uses(name, "attribute")
                        if usage.gives(use.owner, manifest.extended)]
                if has_star and name not in usage.report.binds:
                    uses += usage.uses(name, "read")
                if uses and not usage.asks_about(name) and not usage.may_catch(uses):
                    raise usage.place(uses[0]).error(refusal)

    def _scan_quoted_code(self) -> None:
        """What a program gives to exec() or eval() is often there to be read."""
        for usage in [usage for usage in self.usages.values() if not usage.is_standard]:
            texts = [text for text in usage.report.strings if "import " in text]
            for call in usage.calls("exec") + usage.calls("eval") + usage.calls("compile"):
                texts += [text for text in (call.arguments or ())[:1] if isinstance(text, str)]
            if usage.module.origin:
                runs = usage.module.origin == SITE and usage.words & {"exec", "eval", "compile"}
                texts = [text for text in texts if runs and text in usage.words]
            for text in [text for text in texts if text not in self._quoted]:
                try:
                    report = Freezer().add(text.strip().encode(), "quoted", "")
                except (SyntaxError, ValueError):
                    self._quoted[text] = None
                else:
                    quoted = self._quoted[text] = Usage(usage.module, report, is_quoted=True)
                    self._follow(quoted)
        self._scan()
