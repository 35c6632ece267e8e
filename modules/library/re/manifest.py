metadata(version="0.1.0", description="Regular expressions.", license="MIT")
native("re.c", "pattern.c", "match.c", "template.c", "parse.c", "scan.c", "set.c", "guards.c",
       "matcher.c")
provides("re")
module("re.py")
