metadata(version="0.1.0", description="Tables as delimited text.", license="MIT")
module("csv.py")
