"""Does each job at a usual size and at ten times that, and prints how time and memory grew."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

KILN = Path(__file__).resolve().parents[1] / "build/kiln"

# The usual size, and what a program does with N.
JOBS = {
    "Source lines": (20_000, """
line = "def f(a, b):\\n    return [a + b * n for n in range(%d)]\\n"
exec("".join(f"def g{n}():\\n" + "".join("    " + (line % k).replace("\\n", "\\n    ", 1)
                                         for k in range(50)) for n in range(N // 100)))
"""),
    "Modules": (2_000, """
for n in range(N):
    __import__(f"module{n}").f()
"""),
    "Symbols": (200_000, """
holder = type("Holder", (), {})()
for n in range(N):
    setattr(holder, f"name{n}", n)
"""),
    "Dict keys": (300_000, "keys = {str(n): n for n in range(N)}"),
    "Keys that collide": (50_000, """
keys = [n * (2 ** 61 - 1) for n in range(N)]
set(keys), dict.fromkeys(keys)
"""),
    "String appends": (1_000_000, """
text = ""
for n in range(N):
    text += "ab"
"""),
    "Live objects": (300_000, "objects = [[n, str(n)] for n in range(N)]"),
    "Indexing non-ASCII text": (1_000_000, """
text = "aé€" * (N // 3)
sum(text[n] == text[-1 - n] for n in range(len(text)))
"""),
    "Random indexing of it": (100_000, """
text = "aé€" * (N // 3)
sum(text[n * 7919 % len(text)] == "a" for n in range(len(text)))
"""),
    "Indexing it as it grows": (50_000, """
text = ""
for n in range(N):
    text += "abcé"
    text[n * 7919 % len(text)]
"""),
    "Nested keys that collide": (10_000, """
keys = [("s", frozenset([(n * (2 ** 61 - 1),)])) for n in range(N)]
set(keys), dict.fromkeys(keys)
"""),
    "Removing and adding a key": (100_000, """
table = dict.fromkeys(range(N))
for n in range(N):
    table["key"] = n
    del table["key"]
    table[0] = table.pop(0)
"""),
    "Hits in a full lru_cache": (50_000, """
from functools import lru_cache
cached = lru_cache(N)(abs)
for n in range(2 * N):
    cached(n), cached(n & 1)
"""),
    "Ends of an OrderedDict": (100_000, """
from collections import OrderedDict
table = OrderedDict.fromkeys(range(N))
for n in range(N):
    table.move_to_end(n * 7 % N, last=n & 1)
while table:
    next(reversed(table)), table.popitem(len(table) & 1)
"""),
    "A bytearray as a queue": (100_000, """
queue = bytearray(50 * N)
while queue:
    queue += b"0123456789"
    del queue[:50]
"""),
    "Small beside large": (50_000, """
from array import array
from collections import Counter, deque
counts, queue, numbers = Counter(range(N)), deque(range(N)), array("i", range(N))
table = dict(counts)
for n in range(N):
    {n}.difference(table), Counter([n]) & counts, queue == deque(), numbers.index(n, n)
"""),
    "Streams in memory": (50_000, """
import io
data, text = bytes(100 * N), io.StringIO()
for n in range(N):
    io.BytesIO(data).read(4)
    text.seek(0, 2), text.write("aé€b"), text.seek(n), text.read(1)
"""),
    "Loggers and weak keys": (10_000, """
import logging, weakref
loggers = [logging.getLogger(f"product.part{n}") for n in range(N)]
table = weakref.WeakKeyDictionary(dict.fromkeys(loggers))
while table:
    next(iter(table)), table.popitem()
"""),
}


def measure(program: str, size: int, folder: str) -> tuple[float, int]:
    """CPU seconds, and the most memory in KiB."""
    child = subprocess.Popen([KILN, "-c", f"N = {size}\n{program}"], cwd=folder)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"this failed at the size {size}:\n{program}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def main() -> None:
    print(f"{'At ten times the size':26}{'usual size':>12}{'time':>8}{'memory':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for number in range(10 * JOBS["Modules"][0]):
            Path(folder, f"module{number}.py").write_text(f"def f(): return {number}\n")
        for title, (size, program) in JOBS.items():
            usual, large = (min(measure(program, each, folder) for _ in range(3))
                            for each in (size, 10 * size))
            print(f"{title:26}{size:12,}{large[0] / usual[0]:7.1f}x{large[1] / usual[1]:7.1f}x",
                  flush=True)


if __name__ == "__main__":
    main()
