from typing import NoReturn

def call(command: list[str], log: str | None = None) -> int:
    """Runs a program, with no shell. Its output goes to the file `log`, or to standard error."""

def become(command: list[str]) -> NoReturn:
    """Replaces this process with a program."""

def lock(path: str) -> int:
    """Waits for sole use of a lock file, and keeps it until unlock() or the program's end."""

def unlock(lock: int) -> None: ...

def make_executable(path: str) -> None: ...

def executable() -> str:
    """The real path of this program."""
