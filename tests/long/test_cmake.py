"""A user's CMake project gets Kiln in each way. test_snippets.py runs those of docs/cmake.md."""

import shutil
import unittest

from support import KILN, ROOT, Case

GREETING = "Hello, world! You are visitor number 1.\n"
FIRMWARE = ROOT / "examples/own_firmware"

HOST = """
#include <kiln/kiln.h>
int main(void) {
    KilnVm *vm;
    return kiln_open(&vm, NULL) || kiln_run(vm, "import greeter; print(greeter.greet('host'))") ||
           kiln_close(vm);
}
"""


class Projects(Case):
    def project(self, text, options=""):
        shutil.copytree(ROOT / "examples/hello", self.folder / "my project/hello")
        self.write({"host.c": HOST, "empty.c": "", "CMakeLists.txt": f"""
            cmake_minimum_required(VERSION 3.21)
            project(Mine C)
            {text}
            kiln_add_app(hello hello {options})"""}, "my project")

    def build(self, *options, source="my project"):
        self.call("cmake", "-S", source, "-B", "built", *options)
        self.call("cmake", "--build", "built", "-j2")

    def test_find_package_and_an_edit(self):
        self.project("""find_package(Kiln 0.1 REQUIRED)
            add_library(modules STATIC empty.c)
            kiln_add_modules(modules hello)
            add_executable(host host.c)
            target_link_libraries(host modules)""")
        self.build(f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertEqual(self.call("built/hello").stdout, GREETING)
        self.assertIn("Hello, host!", self.call("built/host").stdout)
        self.write({"my project/hello/main.py": "import math; print(math.isqrt(99))"})
        self.call("cmake", "--build", "built")
        self.assertEqual(self.call("built/hello").stdout, "9\n")

    def test_add_subdirectory(self):
        self.project(f"add_subdirectory([[{ROOT}]] kiln)")
        self.build("-GNinja", f"-DKILN_GENERATOR={KILN}", "-DCMAKE_BUILD_TYPE=Debug")
        self.assertEqual(self.call("built/hello").stdout, GREETING)

    def test_fetch_content_while_cross_compiling(self):
        self.project(f"""include(FetchContent)
            FetchContent_Declare(Kiln GIT_REPOSITORY {self.repository()} GIT_TAG HEAD)
            FetchContent_MakeAvailable(Kiln)""")
        self.write({"arm.cmake": "set(CMAKE_SYSTEM_NAME Linux)\n"
                    "set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)\nset(CMAKE_C_FLAGS_INIT -O0)"})
        self.build("-GNinja", f"--toolchain={self.folder}/arm.cmake")
        self.assertEqual(self.call("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu",
                                   "built/hello").stdout, GREETING)

    def test_a_firmware_of_ones_own(self):
        self.build("-GNinja", f"-DCMAKE_PREFIX_PATH={self.install()}",
                   f"--toolchain={FIRMWARE}/toolchain.cmake", source=FIRMWARE)
        self.assertEqual(self.emulate("built/firmware"), (FIRMWARE / "expected.out").read_text())

    def test_a_board_with_ones_own_toolchain(self):
        self.project("find_package(Kiln REQUIRED)", "BOARD mps2-an385")
        self.write({"my project/hello/main.py": "import machine; print('up'); machine.reset()"})
        self.build("-GNinja", f"-DCMAKE_PREFIX_PATH={self.install()}",
                   f"--toolchain={FIRMWARE}/toolchain.cmake")
        self.assertEqual(self.emulate("built/hello"), "up\n")


if __name__ == "__main__":
    unittest.main()
