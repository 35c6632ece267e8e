"""Sources as people save them."""
clean = "def f(a,\n      b):\n    # note\n\n    return '''x\ny''' * (a + \\\n b)\n"
clean += "print(ascii(f(1, 1)))\n"
for source in (
    clean,
    clean.replace("\n", "\r\n"),
    clean.replace("\n", "\r"),
    clean.replace("    ", "\t"),
    clean.replace("def", "\fdef"),
    clean.replace("\n\n", "\n  \t \n         # odd\n"),
    clean.rstrip(),
    clean + "   ",
    clean + "  # no newline",
    b"\xef\xbb\xbf" + clean.encode(),
    b"# -*- coding: UTF-8 -*-\nprint(ascii('\xc3\xa9'))",
    b"#!/bin/sh\n# vim: set fileencoding=latin-1 :\nprint(ascii('\xe9'))",
    "# coding: latin-1\nprint(ascii('\xe9'))",
    "",
    "\n\n# nothing\n",
    "if 1: print(1); print(2);\nelse: pass",
    "if 1:\n  if 2:\n        if 3:\n         print(3)\nprint(0)",
    "caf\xe9 = \u5909\u6570 = 1; print(caf\xe9 + \u5909\u6570)",
    "match = case = _ = print; match(1); match [0:1] if 0 else case (2)",
    "match: int = 3\nprint(match)",
):
    exec(source, {})

print(eval("  1 + 1\n\n"), eval("(1,\n2)"), eval("\n1, 2 # note"), eval("[x for x in 'ab']"))
