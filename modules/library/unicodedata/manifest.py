metadata(version="14.0.0", description="The Unicode Character Database.",
         license="MIT AND Unicode-DFS-2016")
require("unicode")
native("unicodedata.c", "names.c", "normalize.c")
provides("unicodedata")
