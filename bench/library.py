"""Times common jobs of the library on Kiln and on the CPython that runs this.

Arguments choose the jobs whose titles hold one of them.
"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

KILN = Path(__file__).resolve().parents[1] / "build/kiln"

TIMER = """
import time
{setup}
def job():
    {job}
def seconds(count):
    start = time.process_time()
    for _ in range(count):
        job()
    return time.process_time() - start
count = 1
while seconds(count) < 0.005:
    count *= 4
print(min(seconds(count) for _ in range(3)) / count)
"""

TEXT = """
import codecs
plain, mixed = "The quick brown fox. " * 5000, "Größe: 5 €, 日本語 😀. " * 5000
western = "Voilà un café à 5 €, s'il vous plaît. " * 3000
latin = western.replace("€", "£")
pieces = [mixed[at:at + 2000] for at in range(0, len(mixed), 2000)]
def in_pieces(name):
    encoder, decoder = codecs.getincrementalencoder(name)(), codecs.getincrementaldecoder(name)()
    for piece in pieces:
        decoder.decode(encoder.encode(piece))
"""
DATES = """
from datetime import *
import time
step = timedelta(seconds=7919)
naive = [datetime(2020, 1, 1) + step * (n * 7919 % 2003) for n in range(2000)]
zones = [timezone(timedelta(hours=n)) for n in range(5)]
aware = [each.replace(tzinfo=zones[n % 5]) for n, each in enumerate(naive)]
days, spans = [each.date() for each in naive], [each - naive[0] for each in naive]
clocks = [each.time() for each in naive]
one, other, fields = naive[5], aware[7], time.gmtime(10 ** 9)
"""
TABLE = """
import csv, io
rows = [[n, f"name {n}", n / 4, 'a "quoted", field' if n % 2 else "plain"] for n in range(500)]
csv.writer(file := io.StringIO()).writerows(rows)
lines = file.getvalue().splitlines(True)
records = [dict(zip("abcd", row)) for row in rows]
"""
DATA = """
import base64, binascii, copy, hashlib, json, re, string, struct, zlib
data = bytes(range(256)) * 64
coded, digits = base64.b64encode(data), data.hex()
tree = {"rows": [{"id": n, "name": f"n{n}", "tags": ["a", "b"], "x": n / 3} for n in range(100)]}
template = string.Template("$a")
text, words = json.dumps(tree), "one two three, 45 six " * 100
"""
OTHER = """
import bisect, dataclasses, enum, logging, math, operator, random, types
from abc import ABC
Colour = enum.Enum("Colour", "RED GREEN")
Point = dataclasses.make_dataclass("Point", "xy", order=True, unsafe_hash=True)
class Shape(ABC): pass
class Square(Shape): pass
items, point, square, log = list(range(1000)), Point(1, 2), Square(), logging.getLogger("a")
"""

JOBS = {
    TEXT: {
        "UTF-16 round trip": 'plain.encode("utf-16").decode("utf-16")',
        "UTF-16, beyond ASCII": 'mixed.encode("utf-16").decode("utf-16")',
        "UTF-16, a word": '"héllo".encode("utf-16-le").decode("utf-16-le")',
        "UTF-16 in pieces": 'in_pieces("utf-16")',
        "UTF-32 round trip": 'mixed.encode("utf-32").decode("utf-32")',
        "UTF-8 in pieces": 'in_pieces("utf-8")',
        "cp1252 round trip": 'western.encode("cp1252").decode("cp1252")',
        "Latin-1 round trip": 'latin.encode("latin-1").decode("latin-1")',
        "cp1252, replacing": 'mixed.encode("cp1252", "replace")',
    },
    DATES: {
        "Sorting datetimes": "sorted(naive)",
        "Sorting aware datetimes": "sorted(aware)",
        "Sorting dates, times, timedeltas": "sorted(days), sorted(clocks), sorted(spans)",
        "Hashing datetimes": "{each + step for each in aware}",
        "Adding and subtracting": "one + step - one, other - other, step + step",
        "Making a datetime": "datetime(2024, 2, 29, 12, 30), timedelta(days=1, hours=2)",
        "Scaling a timedelta": "step * 3, step / step, step.total_seconds()",
        "isoformat": "one.isoformat(), str(other)",
        "fromisoformat": 'datetime.fromisoformat("2024-02-29T12:30:45.5+01:00")',
        "strftime": 'one.strftime("%Y-%m-%d %H:%M:%S"), time.strftime("%c", fields)',
        "strptime": 'datetime.strptime("2024-02-29 12:30:45", "%Y-%m-%d %H:%M:%S")',
        "Timestamps": "datetime.fromtimestamp(one.timestamp()), other.astimezone(zones[0])",
        "gmtime and mktime": "time.mktime(time.gmtime(10 ** 9))",
    },
    TABLE: {
        "csv.reader": "list(csv.reader(lines))",
        "csv.reader, a line": 'next(csv.reader(lines[:1], delimiter=","))',
        "csv.DictReader": "list(csv.DictReader(lines))",
        "csv.writer": "csv.writer(io.StringIO()).writerows(rows)",
        "csv.DictWriter": 'csv.DictWriter(io.StringIO(), "abcd").writerows(records)',
    },
    DATA: {
        "base64": "base64.b64decode(base64.b64encode(data))",
        "base32": "base64.b32decode(base64.b32encode(data[:999]))",
        "Hexadecimal": "binascii.unhexlify(binascii.hexlify(data))",
        "CRC-32": "binascii.crc32(data)",
        "SHA-256": "hashlib.sha256(data).digest()",
        "struct": 'struct.unpack("<IHd", struct.pack("<IHd", 1, 2, 3.0))',
        "json": "json.loads(json.dumps(tree))",
        "json, a word": "json.loads(json.dumps([1]))",
        "re": r're.findall(r"\w+", words), re.sub(r"\d+", "#", words)',
        "copy": "copy.copy(template)",
        "deepcopy": "copy.deepcopy(tree)",
        "string.Template": 'string.Template("$a and $b").substitute(a=1, b=2)',
    },
    OTHER: {
        "random": "random.random(), random.randint(1, 6), random.choice(items)",
        "enum": "Colour(1).name, Colour.RED.value, Colour['GREEN']",
        "dataclasses": "Point(1, 2) == point, point < point, hash(point)",
        "isinstance of an ABC": "isinstance(square, Shape), isinstance(items, Shape)",
        "operator": "operator.add(1, 2), operator.itemgetter(1)(items), operator.lt(1, 2)",
        "SimpleNamespace": "types.SimpleNamespace(a=1, b=2).a",
        "logging, disabled": 'log.debug("%s", 1)',
    },
}


def seconds(runtime: str | Path, setup: str, job: str) -> float:
    return float(subprocess.check_output([runtime, "-c", TIMER.format(setup=setup, job=job)]))


def main() -> None:
    print(f"{'Microseconds':34}{'Kiln':>10}{'CPython':>10}{'ratio':>8}")
    for setup, jobs in JOBS.items():
        for title, job in jobs.items():
            if any(word in title for word in sys.argv[1:] or [""]):
                kiln, cpython = seconds(KILN, setup, job), seconds(sys.executable, setup, job)
                print(f"{title:34}{kiln * 1e6:10.2f}{cpython * 1e6:10.2f}{kiln / cpython:7.1f}x",
                      flush=True)


if __name__ == "__main__":
    main()
