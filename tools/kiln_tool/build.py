"""Building a product: run the generator, then have CMake compile with kiln_add_app()."""

from __future__ import annotations

import os
import sys

import _kiln_host

from kiln_tool import files
from kiln_tool.errors import BuildError, shown
from kiln_tool.generate import Plan, check_entry_point, check_path
from kiln_tool.product import Product


def find_program(name: str) -> str | None:
    for folder in os.getenv("PATH", "").split(":"):
        path = os.path.join(folder, name)
        if folder and os.path.isfile(path):
            return path
    return None


def diagnostics(log: bytes) -> list[str]:
    """What the compiler and the linker said, without the build tool's own talk."""
    kept = []
    is_command = False
    for line in log.decode("utf-8", "replace").splitlines():
        is_progress = line.startswith("[") and line[1:].lstrip()[:1].isdigit()
        if not (is_command or is_progress
                or line.startswith(("FAILED: ", "ninja: build stopped", "ninja: no work", "-- ",
                                    "gmake", "make", "Consolidate "))):
            kept.append(line)
        is_command = line.startswith("FAILED: ")
    return kept


class Runtime:
    """A folder in which Kiln has been built, with the library that products link."""

    def __init__(self, folder: str | None) -> None:
        self.folder = os.path.abspath(folder or os.path.dirname(_kiln_host.executable()))
        for name in ("kiln-home.txt", "KilnSettings.cmake", "libkiln.a"):
            if not os.path.isfile(os.path.join(self.folder, name)):
                raise BuildError(f"'{shown(self.folder)}' has no {name}; leave kiln in the folder "
                                 "where it was built and link to it, or name that folder with "
                                 "--runtime")
        self.home = files.read(os.path.join(self.folder, "kiln-home.txt")).decode().rstrip("\n")
        self.settings = os.path.join(self.folder, "KilnSettings.cmake")
        if not os.path.isdir(os.path.join(self.home, "modules")):
            raise BuildError(f"Kiln's source is no longer in '{self.home}'; build Kiln again")


class Builder:
    def __init__(self, folder: str, runtime: Runtime, build_folder: str | None,
                 verbose: bool) -> None:
        self.folder = os.path.abspath(folder)
        self.runtime = runtime
        self.verbose = verbose
        build_folder = os.path.abspath(build_folder or os.path.join(folder, "build"))
        self.default_output = os.path.join(build_folder, os.path.basename(self.folder) or "product")
        self._work = os.path.join(build_folder, ".work")
        self._binary = os.path.join(self._work, "cmake")
        self._cmake = os.getenv("KILN_CMAKE") or find_program("cmake") or ""

    def build(self, output: str, static: bool) -> bool:
        """Returns whether the output changed. A failure leaves it as it was."""
        product = Product(self.folder, self.runtime.home)
        check_entry_point(product)
        check_output(output, product.inputs())
        plan = Plan(product, os.path.join(self._work, "generated"))
        if not self._cmake:
            raise BuildError("building needs CMake, and there is no `cmake` on the PATH")

        os.makedirs(self._work, exist_ok=True)
        _kiln_host.lock(os.path.join(self._work, "lock"))
        plan.write()
        self._configure(plan, static)
        succeeded, lines = self._call(["--build", self._binary])
        for line in lines:
            print(line, file=sys.stderr)
        if not succeeded:
            raise BuildError("the C compiler or the linker failed")
        return files.write(output, files.read(os.path.join(self._binary, "product")), True)

    def _call(self, arguments: list[str]) -> tuple[bool, list[str]]:
        log = None if self.verbose else os.path.join(self._work, "log.txt")
        status = _kiln_host.call([self._cmake] + arguments, log)
        return status == 0, diagnostics(files.read(log)) if log else []

    def _configure(self, plan: Plan, static: bool) -> None:
        fixed = ["-S", os.path.join(self.runtime.home, "cmake", "product"), "-B", self._binary,
                 "-G", "Ninja" if find_program("ninja") else "Unix Makefiles",
                 "-C", self.runtime.settings, "-DKiln_DIR=" + check_path(self.runtime.folder)]
        # CMake's cache survives neither a move nor another compiler.
        identity = repr(fixed).encode() + files.read(self.runtime.settings)
        if not files.holds(os.path.join(self._binary, "identity"), identity):
            self._call(["-E", "rm", "-rf", self._binary])
            files.write(os.path.join(self._binary, "identity"), identity)

        varying = ["-DPRODUCT_FOLDER=" + self.folder, "-DPRODUCT_PLAN=" + plan.path,
                   "-DPRODUCT_OPTIONS=" + ("STATIC" if static else "")]
        stamp = os.path.join(self._binary, "configured")
        state = (repr(varying) + plan.text).encode()
        if files.holds(stamp, state):
            return
        files.write(stamp, b"")
        succeeded, lines = self._call(fixed + varying)
        if not succeeded:
            for line in [line for line in lines if ": error: " in line] or lines:
                print(line, file=sys.stderr)
            raise BuildError("CMake could not configure the product")
        files.write(stamp, state)


def check_output(output: str, inputs: list[str]) -> None:
    if os.path.isdir(output) or output.endswith("/"):
        raise BuildError(f"the output '{shown(output)}' is a folder; name a file")
    if os.path.realpath(output) in [os.path.realpath(path) for path in inputs]:
        raise BuildError(f"the output '{shown(output)}' would overwrite one of the sources")
