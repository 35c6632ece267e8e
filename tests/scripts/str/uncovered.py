"""A code point outside the Unicode tables is refused where its properties matter."""


for method in (str.upper, str.title, str.isalpha, str.islower, str.isidentifier, str.isprintable):
    try:
        method("a\u0561")
    except NotImplementedError as error:
        print(method.__name__, error)
print(repr("\u0561\u061c") == "'\u0561\\u061c'", "\u0561".isspace(), len("\u0561 \u0562".split()))
