"""The fields of str.format() and str.format_map()."""


def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Point:
    x = 3
    tags = {"a": [1, 2], 0: "zero", "}": "brace", "-1": "minus"}

    def __format__(self, spec):
        return f"<{spec}>"


class Defaults(dict):
    def __missing__(self, key):
        return key.upper()


for template in ("", "{{}}é{{", "{} {}", "{1}{0}{1}", "{p.x} {p.tags[a][1]} {p.tags[0]}", "{0[0]}",
                 "{p.tags[}]} {p.tags[-1]}", "{!r} {!s:>4}", "{0!a:^9}", "{:{}}|", "{p:a{w}b{{}}}",
                 "{0:{f}>{w}}", "{p}{p:}", "{é}", "{.__class__.__name__}", "{", "}", "a{0", "{0:",
                 "{0!", "{0!r", "{0!x}", "{0!rr}", "{!}", "{a{b}}", "{} {0}", "{0} {}", "{2}",
                 "{missing}", "{p.}", "{p[]}", "{0[0]x}", "{0[0}", "{p.nothing}", "{:{:{}}}",
                 "{99999999999999999999}", "{ 0}"):
    show(template.format, "é", 5, p=Point(), w=4, f="*", é=1)

show("{self}".format, self=1)
show("{a}".format)
show("{a} {b}".format_map, Defaults(a=1))
show("{}".format_map, {})
show("plain".format_map, None)
