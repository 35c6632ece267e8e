"""`kiln test` and `kiln size` for a board."""

import json
import shutil
import unittest
from xml.etree import ElementTree

from support import ROOT, Case

BOARD = "--board", "lm3s6965evb"


class OnBoards(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/blink", self.folder / "app")

    def test_tests_pass_fail_and_hang(self):
        self.write({"app/tests/test_whole.py": """
            import sys
            def test_passes(): assert sys.maxsize < 2 ** 32
            def test_fails(): assert 1 == 2, "not so"
            def test_hangs():
                while True: pass
            """})
        result = self.kiln("test", "app", *BOARD, "--junit", "out.xml", "--timeout", "8", status=1)
        self.assertTrue(result.stdout.endswith("\n2 passed, 2 failed\n"), result.stdout)
        cases = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        self.assertEqual([case.get("name") for case in cases if len(case)],
                         ["test_fails", "test_hangs"])

    def test_a_product_chooses_its_emulator(self):
        self.write({"app/manifest.py": "firmware(emulator=['echo', 'my own'])", "app/main.py": ""})
        self.assertRegex(self.kiln("run", "app", *BOARD).stdout, "^my own .* -kernel .*elf$")

    def test_sizes_add_up_to_the_image(self):
        report = json.loads(self.kiln("size", "app", *BOARD, "--json").stdout)
        self.kiln("build", "app", *BOARD, "-o", "out.bin")
        size = (self.folder / "out.bin").stat().st_size
        self.assertAlmostEqual(report["board"]["image"], size, delta=8)
        self.assertAlmostEqual(report["flash"], size, delta=size / 200)
        self.assertEqual(report["board"]["flash"], 256 * 1024)
        self.assertLessEqual({"led", "machine", "lm3s6965"},
                             {part["name"] for part in report["modules"]})


if __name__ == "__main__":
    unittest.main()
