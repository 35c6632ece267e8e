"""`kiln test`, and `kiln new --module`."""

import unittest
from xml.etree import ElementTree

from support import Case, c_module

PRODUCT = {
    "manifest.py": "require('pump'); require('alarm')",
    "modules/base/manifest.py": "module('base.py'); hooks(start='start')",
    "modules/base/base.py": "started = []\ndef start(): started.append(1)",
    "modules/alarm/manifest.py": "module('alarm.py'); hooks(start='start')",
    "modules/alarm/alarm.py": "def start(): print('alarm started')",
    "modules/pump/manifest.py": "require('base'); module('pump.py')",
    "modules/pump/pump.py": "RATE = 3",
    "modules/pump/tests/helper.py": "EXPECTED = 3",
    "modules/pump/tests/test_functions.py": """
        import asyncio
        import base, helper, pump

        def test_requirements_are_up():
            assert base.started == [1] and pump.RATE == helper.EXPECTED

        def test_wrong():
            print("<&>\\x01", end="")
            assert pump.RATE == 4, "too slow"

        def test_another_module_is_absent():
            import alarm

        async def test_is_awaited():
            await asyncio.sleep(0)
            assert False
        """,
    "modules/pump/tests/test_cases.py": """
        import unittest

        class Pump(unittest.TestCase):
            def test_good(self): self.assertEqual(1, 1)
            def test_later(self): self.skipTest("dry")
            def test_parts(self):
                for n in range(3):
                    with self.subTest(n=n): self.assertEqual(n, 0)

        class Unready(unittest.TestCase):
            @classmethod
            def setUpClass(cls): raise KeyError("no water")
            def test_never(self): pass
        """,
    "modules/pump/tests/test_script.py": "import pump\nassert pump.RATE",
    "modules/pump/tests/test_unloadable.py": "1 / 0",
    "tests/test_whole.py": "import alarm, pump\ndef test_both(): assert pump.RATE",
}


class Testing(Case):
    def verdicts(self):
        cases = ElementTree.parse(self.folder / "out.xml").iter("testcase")
        return {f"{case.get('classname')}.{case.get('name')}":
                next((each.tag for each in case if each.tag != "system-out"), "passed")
                for case in cases}

    def test_each_module_is_tested_alone(self):
        self.product(PRODUCT)
        output = self.kiln("test", "app", "--junit", "out.xml", status=1).stdout
        self.assertEqual(self.verdicts(), {
            "pump.test_cases.Pump.test_good": "passed",
            "pump.test_cases.Pump.test_later": "skipped",
            "pump.test_cases.Pump.test_parts": "failure",
            "pump.test_cases": "error",
            "pump.test_functions.test_requirements_are_up": "passed",
            "pump.test_functions.test_wrong": "failure",
            "pump.test_functions.test_another_module_is_absent": "error",
            "pump.test_functions.test_is_awaited": "failure",
            "pump.test_script": "passed",
            "pump.test_unloadable": "error",
            "app.test_whole.test_both": "passed"})
        for text in ("alarm: no tests", "AssertionError: too slow", "No module named 'alarm'",
                     'File "modules/pump/tests/test_functions.py", line 10', "no water"):
            self.assertIn(text, output)
        self.assertTrue(output.endswith("\n4 passed, 6 failed, 1 skipped\n"), output)
        totals = ElementTree.parse(self.folder / "out.xml").getroot().attrib
        self.assertEqual([totals[key] for key in ("tests", "failures", "errors", "skipped")],
                         ["11", "3", "3", "1"])
        self.assertIn("<&>\\x01", "".join(ElementTree.parse(self.folder / "out.xml")
                                          .getroot().itertext()))

    def test_a_crash_a_hang_and_a_broken_build_spare_the_other_modules(self):
        self.product({
            "modules/a/manifest.py": "native('a.c')",
            "modules/a/a.c": c_module("a", '.members = KILN_MEMBERS(KILN_FUNCTION("f", f))', """
                static KilnValue f(KilnVm *vm, void *state, const KilnArg *args) {
                    __builtin_trap();
                }"""),
            "modules/a/tests/test_a.py": "import a\ndef test_crash(): a.f()",
            "modules/b/manifest.py": "",
            "modules/b/tests/test_b.py": "def test_hang():\n    while True: pass",
            "modules/c/manifest.py": "",
            "modules/c/tests/test_c.py": "def test_(:",
            "modules/d/manifest.py": "",
            "modules/d/tests/test_d.py": "def test_fine(): pass"})
        output = self.kiln("test", "app", "--timeout", "2", status=1).stdout
        for text in ("test_a.test_crash: it died of signal", "test_hang: it was still running",
                     "tests/test_c.py:1: SyntaxError", "\n1 passed, 3 failed\n"):
            self.assertIn(text, output)
        self.assertEqual(self.kiln("test", "app/modules/d").stdout,
                         "d: 1 passed, 0 failed\n1 passed, 0 failed\n")

    def test_a_new_module_is_required_and_passes_its_tests(self):
        self.product({"manifest.py": b"\xef\xbb\xbfmetadata()\r\n# the end"})
        self.assertIn("no tests/test_*.py", self.kiln("test", "app", status=1).stderr)
        self.kiln("new", "--module", "valve", cwd="app")
        self.assertEqual((self.folder / "app/manifest.py").read_bytes(),
                         b'\xef\xbb\xbfmetadata()\r\n# the end\r\nrequire("valve")\r\n')
        self.assertIn("valve: 2 passed, 0 failed", self.kiln("test", cwd="app").stdout)
        for name, cause in [("valve", "already exists"), ("a-b", "cannot name"),
                            ("class", "cannot name"), ("json", "would hide")]:
            self.assertIn(cause, self.kiln("new", "app", "--module", name, status=1).stderr)
        self.assertIn("not a product", self.kiln("new", "--module", "x", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
