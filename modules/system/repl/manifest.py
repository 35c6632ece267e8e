metadata(description="A prompt on the console, and the raw protocol that serial tools speak.")
needs("keyboard")
require("compiler")
native("repl.c", "keys.c", "editor.c", "complete.c", "statement.c", "raw.c", "help.c")
