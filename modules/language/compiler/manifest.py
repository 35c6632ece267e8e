# There is nothing to import: a build that finds this module among its own links the compiler.
metadata(description="Python source at run time: exec(), eval() and compile().")
builtin("exec", "eval", "compile")
