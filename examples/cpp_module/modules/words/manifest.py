metadata(version="1.0.0", description="Counts words, with the C++ standard library.")
native("tables.c", "words.cpp")
