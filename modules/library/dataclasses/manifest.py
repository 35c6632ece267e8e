metadata(version="0.1.0", description="Classes that are made from their annotations.",
         license="MIT")
module("dataclasses.py")
