require("repl")
