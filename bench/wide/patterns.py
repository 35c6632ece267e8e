"""re: matching fields, tokenizing and substituting."""

import re

ENTRY = re.compile(r"(\d+)-(\d+)-(\d+) ([a-z]+)@([a-z]+)\.(com|org) (.*)")
TOKEN = re.compile(r" *([0-9]+|[a-z_]+|[-+*/()=])")
SPACES = re.compile(r"  +")


def main():
    lines = ["2024-%d-%d %s@example.%s total =  (%d + rate_a) *   cost" % (
        n % 12 + 1, n % 28 + 1, "user"[n % 3:], ("com", "org", "net")[n % 3], n)
        for n in range(15000)]
    days = tokens = size = 0
    for line in lines:
        found = ENTRY.match(line)
        if found:
            days += int(found.group(3))
            rest = found.group(7)
            while rest:
                rest = rest[len(TOKEN.match(rest).group(0)):]
                tokens += 1
        size += len(SPACES.sub(" ", line)) + bool(re.search("org|net", line))
    print(days, tokens, size)


main()
