require("machine")
