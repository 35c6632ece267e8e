"""`kiln export`. tests/long/test_exported.py builds more kinds of product."""

import unittest

from support import Case, c_module


class Export(Case):
    def test_one_command_builds_it_and_a_second_export_tidies_up(self):
        self.product({
            "manifest.py": "require('a'); require('b')",
            "main.py": "import a, b\nprint(a.N, a.TEXT, b.N)",
            "modules/a/manifest.py": """native('time.c', defines=['TEXT="x y"'])""",
            "modules/a/time.c": b"\xef\xbb\xbf" + c_module(
                "a", '.members = KILN_MEMBERS(KILN_CONSTANT("N", N), '
                'KILN_STRING_CONSTANT("TEXT", TEXT))', '# include "sub/n.h"\r').encode(),
            "modules/a/sub/n.h": '#include "../table.c"', "modules/a/table.c": "enum { N = 1 };",
            "modules/b/manifest.py": "native('time.c', include_dirs=['sub'])",
            "modules/b/time.c": c_module("b", '.members = KILN_MEMBERS(KILN_CONSTANT("N", N))',
                                         "#include <n.h>"),
            "modules/b/sub/n.h": "#define N 2"})
        command = self.kiln("export", "app", "-o", "out").stdout.splitlines()[-1].strip()
        self.assertIn(command, (self.folder / "out/README.md").read_text())
        self.call("sh", "-c", command.replace("-O2", "-O0"), cwd="out")
        self.assertEqual(self.call("out/app").stdout, "1 x y 2\n")

        self.write({"app/manifest.py": "", "app/main.py": "", "out/mine.c": ""})
        self.kiln("export", "app", "-o", "out")
        self.assertEqual([path.name for path in self.folder.glob("out/*.c")
                          if not path.name.startswith("kiln_")], ["mine.c"])

    def test_it_overwrites_nothing_of_the_users(self):
        self.product({})
        self.assertIn("neither empty", self.kiln("export", "app", "-o", "app", status=1).stderr)
        self.write({"app/notes/mine.txt": ""})
        self.assertIn("neither empty", self.kiln("export", "notes", cwd="app", status=1).stderr)

    def test_inside_a_product_the_folder_is_the_output(self):
        self.product({})
        self.kiln("export", "../out", cwd="app")
        self.assertIn("# app, as plain C", (self.folder / "out/README.md").read_text())


if __name__ == "__main__":
    unittest.main()
