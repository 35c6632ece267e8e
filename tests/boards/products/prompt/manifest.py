require("repl")
require("machine")
require("gc")
require("time")
