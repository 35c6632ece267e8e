"""`kiln freeze`, and hosts of their own that link what Kiln writes."""

import shutil
import unittest

from support import PYTHON, ROOT, RUNTIME, Case

HOST = """
#include <kiln/kiln.h>
int main(int argc, char **argv) {
    KilnVm *vm;
    if (kiln_open(&vm, &(KilnConfig){.core_only = CORE_ONLY}))
        return 2;
    kiln_run_module(vm, argv[argc - 1]);
    int status = kiln_report_error(vm);
    kiln_close(vm);
    return status;
}
"""

EDGES = [sign * (2 ** bits + step) for bits in (30, 31, 32, 62, 63, 64, 200)
         for step in (-1, 0, 1) for sign in (1, -1)]

CONSTANTS = rf'''
"""A docstring with */ and /* and ??/ and a " and a \\."""
print(__doc__, {EDGES}, {tuple(EDGES)} == tuple(int(str(n)) for n in {EDGES}))
print(0.0, -0.0, 0.1, -2.5, 1e-38, 1e38, 1e39, 1e300, 5e-324, 2.2e-308, 1e999, -1e999)
print(ascii(("", "a", "é€😀", "\ud800", "\0" "1", "\x7f7", b"", b"\xff\0001", ...,
             None, (), ((1,),))))
print(sum(map(ord, "{"é~" * 3000}")), len("{"name" * 2000}"), hash("text") == hash("te" + "xt"))
errno = linux = NULL = é = _C3_A9 = __LINE__ = 1
print(getattr(type("T", (), {{"é": 2}}), "é"), errno + linux + NULL + é + _C3_A9 + __LINE__)
table = {{{", ".join(f"'key {n}': {n}" for n in range(300))}}}
small = {{1: "a", "b": (2, 3.5)}}
print(table["key 299"], len(table), small[1], small)
def function(a, b=2**40, *, c=(1.5,), d=[]) -> int:
    try:
        return a + b
    finally:
        d.append(c)
class Thing:
    """Its docstring."""
    size = 3
    def plain(self, n=4): return self.size * n
    def inherited(self): return super().__repr__()[:1]
    @property
    def twice(self): return self.size * 2
    size = 5
Thing.plain.note = "set"
print(function(1), Thing().plain(), Thing().inherited(), Thing().twice, Thing.__doc__)
import pack.sub.leaf
'''


class Freeze(Case):
    def test_a_host_runs_frozen_code_with_no_compiler(self):
        self.write({"constants.py": CONSTANTS, "pack/__init__.py": "print(__name__)",
                    "pack/sub/leaf.py": "print(__name__, __package__)", "host.c": HOST})
        self.kiln("freeze", "constants.py", "pack", "-o", "frozen.c")
        strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", ROOT / "include"]
        for compiler in ["clang"], ["clang", "--target=armv7m-none-eabi", "-ffreestanding"], \
                ["gcc", "-m32", "-ffreestanding"]:
            self.call(*compiler, *strict, "-c", "frozen.c")
        self.call("gcc", *strict, "-DCORE_ONLY=true", "host.c", "frozen.c", RUNTIME / "libkiln.a",
                  "-lm", "-Wl,--gc-sections", "-o", "host")
        self.assertEqual(self.call("./host", "constants").stdout,
                         self.call(PYTHON, "-B", "constants.py").stdout)
        self.assertNotIn("kn_compiler", self.symbols("host"))

    def test_output_is_the_same_anywhere(self):
        self.write({"a/code.py": CONSTANTS, "b c/code.py": CONSTANTS.replace("\n", "\r\n")})
        self.assertEqual(self.kiln("freeze", "a/code.py").stdout,
                         self.kiln("freeze", self.folder / "b c/code.py").stdout)

    def test_options(self):
        self.write({"a/b.py": "'the docstring'\nassert x, 'the message'"})
        self.assertIn('.name = "a.b"', self.kiln("freeze", "a/b.py", "--root", ".").stdout)
        text = self.kiln("freeze", "a/b.py", "--name", "other", "--opt=1").stdout
        self.assertIn("kiln_frozen_other", text)
        self.assertIn("the docstring", text)
        self.assertNotIn("the message", text)

    def test_a_failure_leaves_the_output(self):
        self.write({"bad.py": "\ndef f(:", "out.c": "earlier"})
        for name, cause in ("bad.py", "bad.py:2: error: Syntax"), ("absent.py", "No such file"):
            self.assertIn(cause, self.kiln("freeze", name, "-o", "out.c", status=1).stderr)
        self.assertEqual((self.folder / "out.c").read_text(), "earlier")


class OwnProject(Case):
    def test_cmake_functions(self):
        self.kiln("new", "my app")
        self.write({"host.c": HOST, "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.21)
            project(Mine C)
            find_package(Kiln CONFIG REQUIRED)
            kiln_add_app(app "my app")
            add_executable(host host.c)
            target_compile_definitions(host PRIVATE CORE_ONLY=false)
            kiln_add_modules(host "my app")
            """})
        generator = "Ninja" if shutil.which("ninja") else "Unix Makefiles"
        self.call("cmake", "-S", ".", "-B", "out", "-G", generator, f"-DKiln_DIR={RUNTIME}")
        self.call("cmake", "--build", "out")
        self.assertIn("Hello, Ada!", self.call("out/app", "Ada").stdout)
        self.assertIn("Hello, world!", self.call("out/host", "__main__").stdout)

        self.write({"my app/main.py": "import gc\nprint(gc.__name__)"})
        self.call("cmake", "--build", "out", "--target", "app")
        self.assertEqual(self.call("out/app").stdout, "gc\n")


if __name__ == "__main__":
    unittest.main()
