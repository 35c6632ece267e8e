"""What is nested or long past any use is refused, or done; it never overruns the C stack."""
# Not on a board: the inputs are megabytes.
import json
import re

DEEP = 300000
for title, attempt in [
    ("brackets", lambda: eval("[" * DEEP + "]" * DEEP)),
    ("signs", lambda: eval("-" * DEEP + "x")),
    ("lambdas", lambda: eval("lambda: " * DEEP + "0")),
    ("arrays", lambda: json.loads("[" * DEEP)),
    ("objects", lambda: json.loads('{"a":' * DEEP)),
    ("groups", lambda: re.compile("(" * DEEP + ")" * DEEP)),
    ("repeats", lambda: re.compile("a{99999999999}")),
    ("digits", lambda: int("9" * DEEP)),
    ("digits in JSON", lambda: json.loads("9" * DEEP)),
    ("digits in source", lambda: eval("9" * DEEP)),
]:
    try:
        attempt()
    except (RecursionError, SyntaxError, MemoryError, OverflowError, ValueError):
        print(title, "refused")
print(len(str(json.loads("[" * 100 + "]" * 100))), re.match("(" * 100 + "a" + ")" * 100, "a").end())
