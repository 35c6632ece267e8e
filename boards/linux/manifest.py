metadata(version="0.1.0", description="A Raspberry Pi or the like, through /dev/gpiochip.")
require("gpiochip")
pins("pins.csv")
