class Report:
    """What a file needs from outside itself."""

    # (module, the names of a `from` import, level, line, is conditional, is in a function)
    imports: list[tuple[str, tuple[str, ...] | None, int, int, bool, bool]]
    reads: list[str]  # global and built-in names
    binds: list[str]  # global names
    strings: list[str]  # every constant str, which includes the names of attributes

class Freezer:
    """One C file of frozen modules."""

    def add(self, source: bytes, name: str, file_name: str, optimize: int = 0,
            is_package: bool = False) -> Report:
        """Compiles and freezes a module, or raises SyntaxError."""

    def text(self) -> str: ...

def c_string(text: str) -> str:
    """A C string literal."""
