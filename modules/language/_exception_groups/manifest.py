metadata(version="0.1.0", description="Exception groups, and what except* does.", license="MIT")
module("_exception_groups.py", opt=3)
builtin("BaseExceptionGroup", "ExceptionGroup")
