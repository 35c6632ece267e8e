__all__ = ["absent"]  # noqa: F822
