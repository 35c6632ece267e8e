"""Writes valid programs at random, to compare implementations with. Each prints what it does.

In a program, `a` to `d` are ints, `xs` and `ys` lists of ints, `s` a str and `m` a dict.
Expressions rebind and delete variables in the midst of others, and log the order of their parts.
"""

import random

PRELUDE = '''
log, generators = [], []


def t(value):
    log.append(value)
    return value


def kept(generator):
    """One that is dropped would be closed at once in CPython, and later in Kiln."""
    generators.append(generator)
    return generator


def name_of(kind):
    return "NameError" if issubclass(kind, NameError) else kind.__name__


def cut(value):
    return value % 10007 - 5000 if abs(value) > 10 ** 25 else value


class Guard:
    def __init__(self, swallows):
        self.swallows = swallows

    def __enter__(self):
        return t(self.swallows)

    def __exit__(self, kind, error, traceback):
        t(kind and name_of(kind))
        return self.swallows % 2


class Box:
    __match_args__ = ("value",)

    def __init__(self, value=0):
        self.value = value

    def __add__(self, other):
        return t(self.value) - other

    def __radd__(self, other):
        return t(other) ^ self.value

    @property
    def twice(self):
        return t(self.value * 2)


def pack(first=1, *rest, last=2, **named):
    return cut(first + 3 * sum(rest) - last + len(named))

'''

INTS = "abcd"
NUMBERS = [0, 1, 2, 3, -1, 7, 127, 128, 255, -129, 65536, 2 ** 30, -2 ** 30 - 1, 2 ** 31, 2 ** 62,
           -2 ** 62, 2 ** 63, 2 ** 64 + 1]

# In a template, a capital letter between braces stands for a part that is written at random.
LEAVES = {"I": ["{V}", "{V}", "{N}", "box.value"], "L": ["xs", "ys", "[{N}, {V}]"],
          "S": ["s", "'ké'"], "B": ["{V}", "xs", "{V} < {N}"]}
EXPRESSIONS = {
    "I": ["({I} + {I})", "({I} - {I})", "cut({I} * {I})", "({I} // {I})", "({I} % {I})",
          "({I} & {I})", "({I} | {I})", "({I} ^ {I})", "cut({I} << {I} % 70)", "({I} >> {I} % 70)",
          "(-{I})", "(~{I})", "t({I})", "t({I})", "({I} if {B} else {I})", "({I} and {I})",
          "({I} or {I})", "int(bool({B}))", "len({L})", "sum({L})", "{L}[{I} % 3 - 1]", "len({S})",
          "max({I}, {I})", "m.get({I} % 4, {I})", "m[{I} % 4]", "(lambda a, e={I}: {P} + e)({I})",
          "pack({I}, *{L}, last={I})", "pack(last={I}, **dict(k={I}))", "(Box({I}) + {I})",
          "({I} + Box({I}))", "Box({I}).twice", "int({I} / 7 * 0.5 + {I} % 9)", "bump()",
          "sum({P} for b in {Q} if {P})", "({W} := {I})", "({W} := {I})"],
    "L": ["[{I}, {I}, {I}]", "[*{L}, {I}][:6]", "({L} + {L})[-6:]", "{L}[{I} % 3:]", "{L}[::-1]",
          "sorted({L}, key=lambda c: {P})", "[{P} for a in {Q}]", "list(range({I} % 4))",
          "[{P} for c in {Q} if {P} for d in ys[:2]][:6]", "list(m)",
          "[f() for f in [lambda: d for d in {Q}]]"],
    "S": ["str({I})", "f'{{{V}:>{{{V} % 5}}}}{{xs!r}}'[:9]", "('%d:%s' % ({I}, {S}))[:12]",
          "({S} + {S})[-9:]", "{S}[::2].upper()"],
    "B": ["{I} < {I}", "{I} == {I}", "{I} <= {I} != {I}", "{I} in {L}", "{I} not in m", "{I}",
          "(not {B})", "({B} and {B})", "({B} or {B})", "{L} < {L}", "{S} >= {S}", "{I} > 0.5"],
}
SIMPLE = ["{V} = {I}", "{V} = {V} = {I}", "{V} += {I}", "{V} ^= {I}", "{D} = {I}, {I}",
          "{V}, *xs = {L}", "{V}, ({V}, *_) = {I}, {L}", "ys = {L}", "xs[{I} % 3] = {I}",
          "xs[{I} % 2] -= {I}", "xs[1:2] = {L}[:1]", "m[{I} % 4] = {I}", "box.value += {I}",
          "s = {S}", "t({I})", "t({S})", "t({L}[:])", "t((a, b, c, d))", "assert {B}, {I}"]
LEAVING = ["return {I}", "raise KeyError({I})", "del {V}"]
COMPOUND = [
    "if {B}:{X}",
    "if {B}:{X}\nelif {B}:{X}\nelse:{X}",
    "for {V} in {L}[:3]:{Y}\nelse:{X}",
    "for {V} in range({I} % 4):{Y}",
    "for {V}, {V} in enumerate(tuple({L})):{Y}",
    "while (fuel := fuel - 1) > 0 and {B}:{Y}\nelse:{X}",
    "try:{X}\nfinally:{X}",
    "try:{X}\nexcept Exception as error:\n    t(name_of(type(error))){X}",
    (
        "try:{X}\nexcept LookupError:{X}\nexcept (ArithmeticError,"
        " NameError):{X}\nelse:{X}\nfinally:{X}"
    ),
    "with Guard({I}) as {V}:{X}",
    "with Guard({I}), Guard(1):{X}",
    "match {L}:\n  case [{V}]:{Z}\n  case [0 | 1, *ys] if {B}:{Z}\n  case _:{Z}",
    "match Box({I}):\n  case Box(0):{Z}\n  case Box(value={V}) if {B}:{Z}",
    "def inner(a={I}):\n    nonlocal b, c, d, xs, ys, s, fuel{F}\nt(inner())",
    (
        "def inner(b):\n    nonlocal a, c, d, xs, ys, s, fuel\n    a = (yield {I}) or 1{G}\n"
        "for {V} in kept(inner({I})):\n    t({I})"
    ),
]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, template, depth, **context):
        writer = self

        class Parts(dict):
            def __missing__(self, kind):
                return writer.part(kind, depth, **context)

        return template.format_map(Parts())

    def part(self, kind, depth, pure=False, looping=False, yields=False):
        choose = self.random.choice
        if kind in "VW":
            return choose(INTS)
        if kind == "D":  # CPython 3.11.2 assigns `a, a = x, y` in the wrong order.
            return ", ".join(self.random.sample(INTS, 2))
        if kind == "N":
            return f"({choose(NUMBERS)})"
        if kind in "XYZFG":
            looping = kind == "Y" or (looping and kind in "XZ")
            yields = kind == "G" or (yields and kind != "F")
            return self.block(depth - 1, looping, yields)
        # A comprehension or a lambda has rules of its own for `:=`.
        pure = pure or kind in "PQ"
        kind = {"P": "I", "Q": "L"}.get(kind, kind)
        templates = EXPRESSIONS[kind] if depth > 0 and self.random.random() < 0.7 else LEAVES[kind]
        template = choose([each for each in templates if not (pure and "{W}" in each)])
        return self.fill(template, min(depth, 3) - 1, pure=pure)

    def block(self, depth, looping=False, yields=False, count=None):
        statements = []
        for _ in range(count or self.random.randint(1, 3)):
            luck = self.random.random()
            if depth > 1 and luck < 0.5:
                template = self.random.choice(COMPOUND)
            elif luck < 0.9:
                template = self.random.choice(SIMPLE + ["yield {I}"] * 5 * yields)
            else:
                template = "if {B}: " + self.random.choice(LEAVING
                                                           + ["break", "continue"] * looping)
            statement = self.fill(template, max(depth, 2), looping=looping, yields=yields)
            if count:
                statement = "with Guard(1):\n    " + statement.replace("\n", "\n    ")
            statements.append(statement)
        return "".join("\n    " + line for line in "\n".join(statements).split("\n"))

    def function(self, name):
        shares = self.random.random() < 0.5
        return f"""
def {name}(a, b, c=3, d=4):
    xs, ys, s, m, box, fuel = [1, 2, 3], [5, -6], 'kiln', {{0: 1, 2: 3}}, Box(9), 12
    def bump():
        {'nonlocal a, b; a, b = b + 1, a; return a' if shares else 'return t(0)'}
{self.block(4, count=5)}
    return a, b, c, d, xs, ys, s, m, box.value

log.clear()
try:
    t({name}({self.part('N', 0)}, {self.part('N', 0)}))
except Exception as error:
    t(name_of(type(error)))
print({name!r}, log)
"""


def program(seed, functions):
    return PRELUDE + "".join(Writer(f"{seed}/{n}").function(f"f{n}") for n in range(functions))
