for name in "atexit collections gc io itertools json kiln math re sys time".split():
    require(name)
