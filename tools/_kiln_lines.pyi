def running(file_name: str) -> int | None:
    """The line that the innermost running code of a file has reached."""

def failed(error: BaseException, file_name: str) -> int | None:
    """The last line of a file that is in an exception's traceback."""
