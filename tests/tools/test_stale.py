"""A build follows what its sources hold, whatever their times say."""

import os
import shutil
import unittest

from support import RUNTIME, Case, c_module

VALUE = c_module("value", """.members = KILN_MEMBERS(
    KILN_CONSTANT("header", HEADER), KILN_CONSTANT("source", %d),
    KILN_FUNCTION("archive", call))""",
                 """#include "sub/v.h"
int archived(void);
static KilnValue call(KilnVm *vm, void *state, const KilnArg *args) {
    return kiln_int(vm, archived());
}""")
MAIN = "import value; print(value.header, value.source, value.archive(), %d)"
# A compiler cache cannot tell that one header has come to shadow another.
UNCACHED = {"CCACHE_DISABLE": "1"}


class Stale(Case):
    def setUp(self):
        super().setUp()
        self.product({
            "manifest.py": "native('value.c', include_dirs=['near', 'far'])\n"
                           "link('mine', dirs=['lib'])",
            "main.py": MAIN % 1, "value.c": VALUE % 1, "far/sub/v.h": "#define HEADER 1",
            "near/sub/other.h": "", "lib/.keep": ""})
        self.write({"main.py": MAIN % 2, "value.c": VALUE % 2,
                    **{f"{n}.h": f"#define HEADER {n}" for n in range(2, 6)}}, "old")
        for number, archive in (1, "app/lib/libmine.a"), (2, "old/libmine.a"):
            self.write({"a.c": f"int archived(void) {{ return {number}; }}"})
            self.call("cc", "-c", "a.c")
            self.call("ar", "rcs", archive, "a.o")
        for path in (self.folder / "old").iterdir():
            os.utime(path, (1e9, 1e9))

    def move(self, old, new):
        os.replace(self.folder / "old" / old, self.folder / "app" / new)

    def point(self, link, old):
        (self.folder / "app" / link).unlink()
        (self.folder / "app" / link).symlink_to(self.folder / "old" / old)

    def follow(self, output):
        def objects():
            return {path: path.stat().st_mtime_ns for path in self.folder.rglob("*.o")}

        self.assertEqual(output(), "1 1 1 1\n")
        for change, old, new, expected in [
            (self.move, "2.h", "far/sub/v.h", "2 1 1 1"),
            (self.move, "value.c", "value.c", "2 2 1 1"),
            (self.move, "libmine.a", "lib/libmine.a", "2 2 2 1"),
            (self.move, "main.py", "main.py", "2 2 2 2"),
            (self.move, "3.h", "near/sub/v.h", "3 2 2 2"),
            (self.point, "near/sub/v.h", "4.h", "4 2 2 2"),
            (self.point, "near/sub/v.h", "5.h", "5 2 2 2"),
        ]:
            change(old, new)
            self.assertEqual(output(), expected + "\n")
        before = objects()
        output()
        self.assertEqual(objects(), before)

    def test_a_cmake_project_with_variables_of_its_own(self):
        def output():
            self.call("cmake", "--build", "built", env=UNCACHED)
            return self.call("built/app").stdout

        self.write({"CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.21)
            project(Mine C)
            foreach(name STATIC STRICT CXX BOARD archive arg_BOARD arg_FLAGS plan afresh)
                option(${name} "The project's own" ON)
            endforeach()
            set(CMAKE_UNITY_BUILD ON)
            find_package(Kiln REQUIRED)
            kiln_add_app(app app STATIC)"""})
        self.call("cmake", "-S", ".", "-B", "built", "-GNinja", f"-DKiln_DIR={RUNTIME}",
                  "-DCMAKE_C_FLAGS=-O0")
        self.follow(output)
        self.assertEqual(self.libraries("built/app"), set())

    def test_the_command(self):
        self.follow(lambda: self.kiln("run", "app", env=UNCACHED).stdout)

    def test_the_command_without_ninja(self):
        (self.folder / "bin").mkdir()
        for name in "cmake", "make", "cc", "as", "ld":
            (self.folder / "bin" / name).symlink_to(shutil.which(name, path=os.defpath))
        environment = {**UNCACHED, "PATH": f"{self.folder}/bin"}
        self.kiln("build", "app", env={"PATH": environment["PATH"]})
        self.move("2.h", "far/sub/v.h")
        self.assertEqual(self.kiln("run", "app", env=environment).stdout, "2 1 1 1\n")


if __name__ == "__main__":
    unittest.main()
