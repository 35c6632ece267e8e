metadata(version="0.1.0", description="A new Kiln product.")
require("greeter")
