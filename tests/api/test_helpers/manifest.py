for name in "gc", "sys", "unicodedata":
    require(name)
