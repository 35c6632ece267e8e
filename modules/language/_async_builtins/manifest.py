metadata(version="0.1.0", description="The built-in functions aiter and anext.", license="MIT")
module("_async_builtins.py", opt=3)
builtin("aiter", "anext")
