"""The library against CPython's: at length on random input, and under Debian's own modules."""

import re
import unittest

from support import PYTHON, ROOT, Case

BORROWED = "textwrap", "difflib", "shlex", "graphlib", "ipaddress"
USE_THEM = r"""
import difflib, graphlib, ipaddress, shlex, textwrap, tomllib

text = "The kiln's hot---very hot; a well-fired pot keeps  for\tages. " * 3
print(textwrap.fill(text, 28, subsequent_indent="> "), textwrap.shorten(text, 30))
print(textwrap.indent(textwrap.dedent("  a\n    b\n"), "| "))

old, new = "one two three four five".split(), "one too three five six".split()
print(list(difflib.unified_diff(old, new, n=1)), list(difflib.ndiff(old, new)))
print(difflib.SequenceMatcher(None, text, text[::2]).ratio(), difflib.get_close_matches("for", old))
print(len(difflib.HtmlDiff().make_table(old, new)))

print(shlex.split("a 'b c' d\\ e # f", comments=True), shlex.join(["it's", "a b"]))
print(list(shlex.shlex("a&&b >c", punctuation_chars=True)))

print(list(graphlib.TopologicalSorter({"d": "bc", "b": "a", "c": "a"}).static_order()))
try:
    graphlib.TopologicalSorter({1: [2], 2: [1]}).prepare()
except graphlib.CycleError as error:
    print(error)

network = ipaddress.ip_network("192.0.2.0/28")
print(list(network.subnets(2)), network.broadcast_address, network[3].is_private)
print(list(ipaddress.collapse_addresses(network.hosts())))
print(ipaddress.ip_address("2001:db8::1").exploded, f"{network[1]:#_x}")

print(tomllib.loads('''
title = "\\u00e9"
when = 1979-05-27T07:32:00.5-08:00
[[pots]]
sizes = [1_000, 0x1f, 6.5e-1, inf]
glaze = {colour.main = 'blue', day = 2020-02-29}
'''))
try:
    tomllib.loads("a = 1\na = 2")
except tomllib.TOMLDecodeError as error:
    print(error)
"""


class Library(Case):
    def test_random_input_gives_cpythons_results(self):
        for script in sorted(ROOT.glob("tests/scripts/differential/*.py")):
            with self.subTest(script.name):
                # A little further on is a pattern that takes either of them hours.
                rounds = 1500 if script.stem == "regular_expressions" else 5000
                ours, theirs = self.kiln(script, rounds), self.call(PYTHON, "-B", script, rounds)
                pairs = zip(ours.stdout.split("\n"), theirs.stdout.split("\n"), strict=True)
                self.assertEqual([pair for pair in pairs if pair[0] != pair[1]][:3], [])

    def test_debians_modules_run_from_source_and_frozen(self):
        self.product({"main.py": USE_THEM, "manifest.py": f"""
            for name in {BORROWED}:
                module(name + ".py", base_path="/usr/lib/python3.11")
            package("tomllib", base_path="/usr/lib/python3.11")
            """})
        expected = self.call(PYTHON, "app/main.py").stdout
        source = self.kiln("app/main.py", env={"KILNPATH": "/usr/lib/python3.11"})
        self.assertEqual(source.stdout, expected)
        self.assertEqual(self.kiln("run", "app").stdout, expected)

    def test_each_known_difference_has_its_case(self):
        rows = re.findall(r"^\| (.*?) \|", (ROOT / "docs/differences.md").read_text(), re.M)
        shown = (ROOT / "tests/scripts/library/differences.out").read_text().splitlines()
        self.assertEqual(rows[1:], [line.split(" -> ")[0] for line in shown])


if __name__ == "__main__":
    unittest.main()
