metadata(version="0.1.0", description="Sets of characters, templates and formatters.",
         license="MIT")
module("string.py")
