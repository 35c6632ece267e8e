"""`kiln build --target`. The suite `cross` runs the script tests there too."""

import shutil
import unittest

from support import PYTHON, ROOT, Case

WINDOWS = "--target", "x86_64-w64-mingw32"
ARM = "--target", "aarch64-linux-gnu"

PATHS = r"""
PATHS = ["", ".", "..", "/", "\\", "a", "a/", "a\\b//c", "/a", "C:", "C:a", "C:/a/../..",
         "D:\\a\\b.c", "//server/share", "//server/share/a/../b", "a/./b/../c.tar.gz", ".hidden",
         "..\\..\\a", "é/ü.ñ"]
for text in PATHS:
    print([getattr(path, name)(text) for name in
           "split splitext splitdrive normpath normcase isabs basename dirname".split()])
    print([path.join(text, other) for other in PATHS], path.split(text.encode()))
    pure = Pure(text)
    print(str(pure), pure.parts, pure.name, str(pure.parent), pure.suffix, pure.is_absolute(),
          pure.as_posix(), [str(pure / other) for other in PATHS])
print(path.relpath("C:/a/b", "c:\\A\\c"), path.commonpath(["C:/a/b", "c:/A/c"]))
"""

FILES = r"""
import os, sys
from pathlib import Path
print(sys.platform, sys.argv[1:], os.environ["WORD"])
os.makedirs("é/ü")
Path("é/ü/ñ.bin").write_bytes(b"a\n\x1a\r\n")
os.replace("é/ü/ñ.bin", "é/moved")
print(sorted(os.listdir("é")), os.stat("é/moved").st_size, os.path.isdir("é/ü"))
with open("é/moved", "ab") as file:
    file.write(b"!")
print(Path("é/moved").read_bytes(), input())
for target in "absent", 987:
    try:
        open(target)
    except OSError as error:
        print(type(error).__name__, error.errno)
os.remove("é/moved")
os.removedirs("é/ü")
print(os.path.exists("é"))
sys.exit(3)
"""


class Cross(Case):
    def test_examples_and_their_tests(self):
        for name in "hello", "three_tasks":
            shutil.copytree(ROOT / "examples" / name, self.folder / name)
            expected = (self.folder / name / "expected.out").read_text()
            for target in WINDOWS, ARM:
                self.assertEqual(self.kiln("run", name, *target).stdout, expected)
        for target in WINDOWS, ARM:
            self.assertRegex(self.kiln("test", "hello", *target).stdout, r"\n[1-9] passed, 0 f")

    def test_a_tool_is_one_file(self):
        self.product({"main.py": "import zlib; print(zlib.crc32(b'a'))"})
        self.kiln("build", "app", *WINDOWS, "-o", "app.exe")
        self.assertEqual(self.call("wine", "app.exe").stdout, "3904355907\n")
        listing = self.call("x86_64-w64-mingw32-objdump", "-p", "app.exe").stdout
        self.assertEqual({line.split()[-1].lower() for line in listing.splitlines()
                          if "DLL Name" in line}, {"advapi32.dll", "kernel32.dll", "msvcrt.dll"})
        self.product({"main.py": "print(6 * 7)"})
        self.kiln("build", "app", *ARM, "--static", "-o", "app.arm")
        self.assertEqual(self.call("qemu-aarch64", "app.arm").stdout, "42\n")

    def test_windows_paths_are_those_of_ntpath(self):
        expected = self.call(PYTHON, "-c", "import ntpath as path\n"
                             "from pathlib import PureWindowsPath as Pure" + PATHS).stdout
        self.product({"main.py": "from os import path\nfrom pathlib import Path as Pure" + PATHS})
        self.assertEqual(self.kiln("run", "app", *WINDOWS).stdout, expected)

    def test_windows_files_arguments_and_status(self):
        self.product({"main.py": FILES})
        result = self.kiln("run", "app", *WINDOWS, "--", "a b", "ж", status=3, input="typed\r\n",
                           env={"WORD": "ö"})
        self.assertEqual(result.stdout.splitlines(), [
            "win32 ['a b', 'ж'] ö", "['moved', 'ü'] 5 True", r"b'a\n\x1a\r\n!' typed",
            "FileNotFoundError 2", "OSError 9", "False"])

    def test_what_a_target_lacks_is_refused(self):
        self.product({"main.py": "import socket"})
        self.assertIn("main.py:1: error: 'socket' needs sockets",
                      self.kiln("build", "app", *WINDOWS, status=1).stderr)
        self.product({})
        self.assertIn("needs `vax-linux-gnu-gcc`",
                      self.kiln("build", "app", "--target", "vax-linux-gnu", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
