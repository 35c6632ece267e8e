metadata(version="0.1.0", description="Greets people, and counts them.")
native("greeter.c")
module("greeter.py")
