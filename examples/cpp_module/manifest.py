metadata(version="1.0.0", description="A product whose module is written in C++.")
require("words")
