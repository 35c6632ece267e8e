"""Changing case, and the is...() methods."""


texts = ["", "hello wORLD", "Title Case", "it's 2nd", "ABC1", "straße", "İıſŉµÿ", "Привет Ёж",
         "ΟΔΟΣ ΣΑΣ. Α.Σ Σ ΑΣ'Α", "ΐςϴ", "Łódź", "漢字かな한글", "123", "²", "½", "三", "１２",
         " \t\u2003", "_a1", "1a", "a\u0301", "a\n", "😀→", "\xad", "\ud800"]
for text in texts:
    print(ascii((text.lower(), text.upper(), text.title(), text.capitalize(), text.swapcase(),
                 text.casefold())))
    print([name for name in ("isalnum", "isalpha", "isascii", "isdecimal", "isdigit",
                             "isidentifier", "islower", "isnumeric", "isprintable", "isspace",
                             "istitle", "isupper") if getattr(text, name)()])

for first, last in ((0, 0x17F), (0x370, 0x52F)):
    block = "".join(map(chr, range(first, last + 1)))
    print(ascii((block.lower(), block.upper(), block.casefold(), block.swapcase(), repr(block))))
    print(ascii("".join(filter(str.isalnum, block))))
