"""Running CMake, and the builds of Kiln's runtime that products link."""

from __future__ import annotations

import os
import sys

import _kiln_host

from kiln_tool import files
from kiln_tool.errors import BuildError, Place, shown
from kiln_tool.generate import check_flag, check_path, quoted
from kiln_tool.target import Target


def find_program(name: str) -> str | None:
    if "/" in name:
        return name if os.path.isfile(name) else None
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


class CMake:
    """One build folder, which this program holds the lock of from now on."""

    def __init__(self, work: str, verbose: bool) -> None:
        self.work = work
        self.binary = os.path.join(work, "cmake")
        self._verbose = verbose
        self._program = os.getenv("KILN_CMAKE") or find_program("cmake") or ""
        if not self._program:
            raise BuildError("building needs CMake, and there is no `cmake` on the PATH")
        os.makedirs(work, exist_ok=True)
        self.lock = _kiln_host.lock(os.path.join(work, "lock"))

    def _call(self, arguments: list[str]) -> tuple[bool, list[str]]:
        log = None if self._verbose else os.path.join(self.work, "log.txt")
        status = _kiln_host.call([self._program] + arguments, log)
        return status == 0, diagnostics(files.read(log)) if log else []

    def configure(self, fixed: list[str], identity: bytes, varying: list[str], state: str) -> None:
        """CMake's cache survives neither a move nor another compiler, so a change in `fixed` or in
        `identity` starts afresh, as does a configuration that did not finish. One in `varying` or
        in `state` only configures again."""
        generator = "Ninja" if find_program("ninja") else "Unix Makefiles"
        fixed = ["-B", self.binary, "-G", generator] + fixed
        identity += repr(fixed).encode()
        stamp, wanted = os.path.join(self.binary, "configured"), (repr(varying) + state).encode()
        if not (files.holds(os.path.join(self.binary, "identity"), identity)
                and os.path.exists(stamp)):
            self._call(["-E", "rm", "-rf", self.binary])
            files.write(os.path.join(self.binary, "identity"), identity)
        elif files.holds(stamp, wanted):
            return
        else:
            os.remove(stamp)
        succeeded, lines = self._call(fixed + varying)
        if not succeeded:
            for line in [line for line in lines if ": error: " in line] or lines:
                print(line, file=sys.stderr)
            raise BuildError("CMake could not configure the product")
        files.write(stamp, wanted)

    def build(self) -> None:
        succeeded, lines = self._call(["--build", self.binary])
        for line in lines:
            print(line, file=sys.stderr)
        if not succeeded:
            raise BuildError("the C compiler or the linker failed")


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


def toolchain_file(target: Target, compiler: str, tight: bool) -> str:
    place = Place(target.board_path)
    flags = [check_flag(flag, place) for flag in target.firmware.flags]
    settings = {"CMAKE_C_COMPILER": check_path(compiler), "CMAKE_SYSTEM_NAME": "Linux"}
    if not target.platform.has_os:
        flags.insert(0, "-Os")
        settings.update(CMAKE_SYSTEM_NAME="Generic", CMAKE_TRY_COMPILE_TARGET_TYPE="STATIC_LIBRARY")
    if target.debug:
        flags += ["-g", "-Og"] if target.platform.has_os else ["-g"]
    if tight:
        flags += ["-fmerge-all-constants", "-flto-partition=one", "-fno-partial-inlining",
                  "-fno-move-loop-invariants", "-fno-tree-loop-ivcanon", "-fno-caller-saves"]
    settings["CMAKE_C_FLAGS_INIT"] = " ".join(flags)
    return "".join(f"set({name} {quoted(value)})\n" for name, value in settings.items())


def cache_folder(name: str, identity: str) -> str:
    top = os.getenv("KILN_CACHE") or os.path.join(
        os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "kiln")
    digest = int.from_bytes(identity.encode(), "little") % (2 ** 61 - 31)
    return check_path(os.path.abspath(os.path.join(top, f"{name}-{digest:016x}")))


def runtime_for(target: Target, host: Runtime, interpreter: str, tight: bool, left_out: list[str],
                verbose: bool) -> Runtime:
    """Another compiler needs a build of its own, which all of a user's products share. A `tight`
    one is slow to link, and has no messages for the rarer errors, nor what is `left_out`."""
    name = target.compiler()
    if name is None:
        return host
    compiler = find_program(name)
    if compiler is None:
        raise BuildError(f"building for {target.name()} needs `{name}`, which is not on the PATH")
    toolchain = toolchain_file(target, compiler, tight)
    options = ["-S", host.home, "-DKILN_PORT=" + ("posix" if target.platform.has_os else "none"),
               "-DKILN_INTERPRETER=" + interpreter]
    if target.debug:
        options.append("-DKILN_DEBUG=ON")
    if tight:
        options += ["-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DKILN_BRIEF_ERRORS=ON",
                    "-DKILN_LEFT_OUT=" + ",".join(left_out)]
    cmake = CMake(cache_folder(os.path.basename(name), toolchain + repr(options)), verbose)
    path = os.path.join(cmake.work, "toolchain.cmake")
    files.write(path, toolchain.encode())
    cmake.configure(options + ["-DCMAKE_TOOLCHAIN_FILE=" + path], b"", [], "")
    cmake.build()
    _kiln_host.unlock(cmake.lock)
    return Runtime(cmake.binary)
