import re
import unicodedata


def show(function, *args, **keywords):
    try:
        print(repr(function(*args, **keywords)))
    except (re.error, TypeError, IndexError, ValueError, OverflowError) as error:
        print(type(error).__name__, error)


date = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)(-(\d\d))?", re.I | re.M)
print(date, date.pattern, date.flags, date.groups, dict(date.groupindex))
m = date.search("né 1999-12, après", 1, 14)
print(m, m[0], m["year"], m.group(1, "month", 4), m.groups("-"), m.groupdict(), m.regs)
print(m.span(2), m.start(), m.end(3), m.lastindex, m.lastgroup, m.pos, m.endpos, m.re is date)
print(m.expand(r"\g<month>/\1\3\n\101\&"))
print(unicodedata.name("—"))
show(m.group, 5)
show(m.group, -1)
show(m.group, "day")
show(m.group, 1 << 70)
print(date == re.compile(date.pattern, re.M | re.I), date != re.compile("x"), {date: 1}[date])
print(re.I | re.S, re.A, re.NOFLAG, re.I in re.I | re.X, int(re.X), re.S.name, re.Pattern[str])

show(re.findall, r"\w+", "ça va? très_bien ٣")
show(re.findall, r"\w+", "ça va? très_bien ٣", re.A)
show(re.findall, r"(a)|(b)", "ab")
show(re.findall, r"|\w+", "two words")
show(re.split, r"(,)|;", "a,b;c,d", maxsplit=2)
show(re.split, r"\b", "é b")
show(re.sub, "x*", "-", "axbé")
show(re.subn, r"(\w)(\w)", r"\2\1", "abcdé", count=1)
show(re.sub, rb"\d", lambda m: m[0] * 2, bytearray(b"a1\xff2"))
show(re.sub, "a", lambda m: None, "banana")
show(re.fullmatch, "a|ab", "ab")
show(re.escape, "a.b c_é\n[")
show(re.escape, b"\xff*")
print([m.span() for m in re.finditer("é*", "aééb")])
for pattern, text in [("straſſe", "STRASSE"), ("[k-l]", "\u212a"), ("σ+", "Σσς"), (r"(é)\1", "éÉ"),
                      ("[^É]", "é"), ("[а-я]+", "МИР"), (r"\N{EM DASH}", "—")]:
    show(re.match, pattern, text, re.I)
show(re.match, "(?x) a  b # c\n [ ]\\ (?-x: )(?#no)+", "ab    ")
show(re.search, "a", b"a")
show(re.search, b"a", "a")
show(re.search, "a", 1)
show(re.compile, 1)
show(re.compile, date, re.I)
show(re.compile, "a", re.L)
show(re.compile, b"a", re.U)

for pattern in r"""( ) a** *a ^* [a [z-a] [\d-a] \ \q \8 \x1 \400 (a\1) (?P<1>a) (?P<a>)(?P<a>)
        (?P=b)
        (?P<a (?Px (?< (?z) (?i (?iz) (?-:a) (?i-i:a) (?au) a(?i) (?#a (?<=a*) (?<=(a)\1) (?(2)a)
        (a)(?(1)a|b|c) (?(0)a) a{2,1} a{4294967295} \N{nothing} \U00110000 é\é(""".split():
    show(re.compile, pattern)
for template in r"\2 \g<b> \g \g<1 \g<> \q \ \g<-1> \777".split():
    show(re.sub, "(a)", template, "a")
try:
    re.compile("a\nb(")
except re.error as error:
    print(error, error.msg, error.pos, error.lineno, error.colno, error.pattern)

data = bytearray(b"abcd")
m = re.search(b"bcd", data)
del data[2:]
print(m[0])
