metadata(version="0.1.0", description="Searching and inserting in sorted sequences.", license="MIT")
native("bisect.c")
provides("bisect")
