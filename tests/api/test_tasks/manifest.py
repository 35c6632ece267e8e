require("kiln")
require("time")
