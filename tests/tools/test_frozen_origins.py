"""What a module is told of where it came from, and what a product may quote as its source."""

import unittest

from support import PYTHON, Case

QUOTING = """
import logging, sys, traceback, warnings
import helper

print(__package__, __spec__, open("main.py").readline().strip())
try:
    helper.fail()
except ValueError:
    traceback.print_exc(file=sys.stdout)
    logging.basicConfig(stream=sys.stdout)
    logging.exception("failed", stack_info=True)
warnings.showwarning = lambda *about: print(warnings.formatwarning(*about[:4]))
warnings.warn("careful")
exit(0)
"""


class Origins(Case):
    def test_a_product_quotes_no_file_that_has_a_frozen_name(self):
        self.product({"main.py": QUOTING, "helper.py": "def fail():\n    raise ValueError\n"})
        self.kiln("build", "app", "-o", "program")
        self.write({name: "# read on purpose\n" + "unrelated\n" * 20
                    for name in ("main.py", "helper.py")})
        output = self.call("./program").stdout
        self.assertIn("None None # read on purpose\n", output)
        self.assertIn('File "helper.py", line 2, in fail\nValueError', output)
        self.assertIn("UserWarning: careful", output)
        self.assertNotIn("unrelated", output)

    def test_a_script_with_a_frozen_name_is_still_quoted(self):
        self.write({"keyword.py": "import traceback; traceback.print_stack()  # mine\n"})
        self.assertIn("# mine", self.kiln("keyword.py").stderr)

    def test_a_script_has_no_package_and_no_spec(self):
        self.write({"script.py": "print(__package__, __spec__)\n"})
        self.assertEqual(self.kiln("script.py").stdout, "None None\n")

    def test_a_module_that_runs_as_main_knows_its_name(self):
        show = "print(__name__, repr(__package__), __spec__.name, repr(__spec__.parent))\n"
        self.write({"pack/__init__.py": show, "pack/__main__.py": show, "pack/tool.py": show,
                    "alone.py": show})
        for name in "pack", "pack.tool", "alone":
            self.assertEqual(self.kiln("-m", name).stdout, self.call(PYTHON, "-Bm", name).stdout)


if __name__ == "__main__":
    unittest.main()
