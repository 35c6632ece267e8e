"""What `kiln export` writes builds with one command, for each kind of target."""

import shutil
import unittest

from support import ROOT, Case

EXAMPLES = ROOT / "examples"


class Exported(Case):
    def build(self, product, *options, change=lambda command: command):
        output = self.kiln("export", product, "-o", "out", *options).stdout
        result = self.call("sh", "-c", change(output.splitlines()[-1].strip()), cwd="out")
        self.assertEqual(result.stderr, "")

    def expected(self, name):
        return (EXAMPLES / name / "expected.out").read_text()

    def test_clang_and_cpp(self):
        self.build(EXAMPLES / "cpp_module", change=lambda line: "clang -O0" + line[len("cc -O2"):])
        self.assertEqual(self.call("out/cpp_module").stdout, self.expected("cpp_module"))

    def test_windows(self):
        self.build(EXAMPLES / "three_tasks", "--target", "x86_64-w64-mingw32",
                   change=lambda line: line.replace("-O2", "-O0"))
        self.assertEqual(self.call("wine", "out/three_tasks.exe").stdout,
                         self.expected("three_tasks"))

    def test_a_board(self):
        self.product({"main.py": "import machine; print(machine.Pin('LED')); machine.reset()"})
        self.build("app", "--board", "mps2-an385")
        self.assertRegex(self.emulate("out/app.elf"), r"^Pin\(")

    def test_a_firmware_of_ones_own(self):
        shutil.copytree(EXAMPLES / "own_firmware", self.folder / "own")
        self.build("own/app", "--target", "arm-none-eabi", change=lambda line: line + (
            " -mcpu=cortex-m3 -mthumb --specs=picolibc.specs -nostartfiles -T../own/memory.ld"
            " -I. ../own/*.c"))
        self.assertEqual(self.emulate("out/app.elf"), self.expected("own_firmware"))
        script = (self.folder / "own/memory.ld").read_text()
        for line in (self.folder / "out/kiln_sections.ld").read_text().splitlines()[2:]:
            self.assertIn(line, script)


if __name__ == "__main__":
    unittest.main()
