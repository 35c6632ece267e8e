# Random structs and JSON documents, whole and damaged. An argument sets the number of rounds.
# Not on a board: it imports the package beside it.
import json
import struct
import sys

from seeded import Seeded

random = Seeded(4)


def document(depth):
    kind = random.below(7 if depth else 5)
    if kind == 5:
        return [document(depth - 1) for _ in range(random.below(4))]
    if kind == 6:
        return {text(): document(depth - 1) for _ in range(random.below(4))}
    return [None, True, random.bits(70) >> random.below(70), random.bits(30) / -999, text()][kind]


def text():
    return "".join([random.pick('a"\\/\n\0é€😀') for _ in range(random.below(4))])


def attempt(function, *args):
    try:
        return function(*args)
    except (struct.error, OverflowError):
        return "refused"
    except json.JSONDecodeError as error:
        return error.msg, error.pos


for _ in range(random.rounds(sys.argv, 50)):
    layout = random.pick("<>!=") + "".join([
        random.pick(["", "", "2"]) + random.pick("xcbB?hHiIlLqQefds") for _ in range(3)])
    size = struct.calcsize(layout)
    print(layout, struct.unpack(layout, random.bits(8 * size).to_bytes(size)))
    number = random.bits(66) >> random.below(66)
    print(attempt(struct.pack, ">" + random.pick("bBhHiIqQefd"), number * random.pick([1, -1])))

    value = document(3)
    written = json.dumps(value, indent=random.pick([None, 1]), ensure_ascii=random.below(2),
                         sort_keys=random.below(2))
    at = random.below(len(written))
    damaged = written[:at] + random.pick(["", *',:"]}e.-0 ']) + written[at + 1:]
    print(written, json.loads(written) == value, ascii(attempt(json.loads, damaged)))
