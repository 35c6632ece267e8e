metadata(version="0.1.0", description="Tracebacks as data and as text.", license="MIT")
module("traceback.py", opt=3)
