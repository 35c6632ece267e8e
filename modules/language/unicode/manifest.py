metadata(version="14.0.0", description="Properties and case mappings of all characters.",
         license="MIT AND Unicode-DFS-2016")
native("unicode.c")
provides("unicode")
