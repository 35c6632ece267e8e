# Random patterns on random text. An argument sets the number of rounds.
# Not on a board: it imports the package beside it.
import re
import sys

from seeded import Seeded

random = Seeded(1)
ATOMS = r"a b c é A . \w \W \d \s [ab] [^a] [a-é] [^é\n] ab éa \n 1".split()
ANCHORS = r"^ $ \b \B \A \Z".split()
COUNTS = "* + ? {2} {,2} {1,3} {2,}".split()


def piece(depth, closed):
    kind = random.below(14 if depth else 8)
    if kind == 0:
        return random.pick(ANCHORS)
    if kind == 1 and closed[1:]:
        return "(?:\\%d)" % random.pick(closed[1:])
    if kind == 8:
        return random.pick(["(?=", "(?!"]) + branches(depth - 1, None) + ")"
    if kind == 9:
        return random.pick(["(?<=", "(?<!"]) + random.pick(ATOMS) + ")"
    if kind < 8:
        atom = random.pick(ATOMS)
        return atom + random.pick(["", random.pick(COUNTS) + random.pick(["", "", "?", "+"])])
    if kind == 10 and closed[1:]:
        atom = "(?(%d)%s|%s)" % (random.pick(closed[1:]), random.pick(ATOMS), random.pick(ATOMS))
    elif kind < 13 and closed:
        closed[0] += 1
        number = closed[0]
        atom = "(" + branches(depth - 1, closed) + ")"
        closed.append(number)
        return atom + random.pick(["", "", "?", "*"])
    else:
        atom = random.pick(["(?:", "(?:", "(?>", "(?i:"]) + branches(depth - 1, None) + ")"
    return atom + random.pick(["", random.pick(COUNTS) + random.pick(["", "?"])])


def branches(depth, closed):
    return "|".join("".join(piece(depth, closed or []) for _ in range(random.below(4)))
                    for _ in range(random.pick([1, 1, 2, 3])))


for _ in range(random.rounds(sys.argv, 120)):
    source = branches(2, [0])
    pattern = re.compile(source, random.pick([0, 0, re.I, re.M, re.S, re.A]))
    text = "".join(random.pick("aaabbcéÉA1 \n") for _ in range(random.below(10)))
    whole = pattern.fullmatch(text)
    print(pattern, repr(text), whole and whole.regs, pattern.sub("<\\g<0>>", text).encode(),
          [(m.regs, m.lastindex) for m in pattern.finditer(text, random.below(2))])
