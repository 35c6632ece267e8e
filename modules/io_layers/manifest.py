metadata(version="0.1.0", description="The streams of io that wrap other streams.", license="MIT")
require("io")
extends("io", "RawIOBase", "BufferedReader", "BufferedWriter", "BufferedRandom", "TextIOWrapper")
module("_io_layers.py")
