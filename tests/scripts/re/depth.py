# Not on a board: it needs megabytes.
import re

print(re.match("(?:a|bc|b)*d", "ab" * 50000 + "d").end(), re.match("(.)*?$", "é" * 50000).span(1))
try:
    re.compile("(" * 100000)
except RecursionError:
    print("too deep")
