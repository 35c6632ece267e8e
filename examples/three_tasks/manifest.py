metadata(description="Three modules that do their own work, one for each kind of task.")
require("doorbell")
require("blinker")
require("primes")
